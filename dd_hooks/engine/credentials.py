"""Refusing text that looks like a credential, by the rules of detect-secrets. Nothing is verified online."""

import functools
import importlib
import re
from collections.abc import Iterator

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.engine.privacy import redact
from dd_hooks.engine.text import one_line

_PLUGINS = """aws azure_storage_key basic_auth discord github_token gitlab_token jwt mailchimp npm openai
private_key pypi_token sendgrid slack square_oauth stripe telegram_token twilio"""
# Formats that are newer than those rules.
_NEWER = {
    "Anthropic key": r"sk-ant-[\w-]{20,}",
    "GitHub token": r"github_pat_\w{40,}",
    "Google API key": r"AIza[\w-]{35}",
    "OpenAI key": r"sk-proj-[\w-]{40,}",
}
PRAGMA = "pragma: allowlist secret"
_PLACEHOLDER = re.compile(
    r"pass|secret|example|change|dummy|fake|test|your|xxx|redacted|[*$<{%]|\.\.\.", re.I
)
_SECRET_LIKE = re.compile(
    r"((?:key|token|secret|passw(?:or)?d|pwd|credential)s?\w{0,20}[\"']?(?: ?[=:] ?| is )|bearer |--password |://)"
    r"(?:(?<!//)\S+|[^/\s@]+(?=@))|(?=[\w+-]*\d)(?=[\w+-]*[a-z])[\w+-]{24,}",
    re.I,
)
_WINDOW, _OVERLAP = 1000, 200  # some rules take quadratic time on a long line


def refuse_credentials(field: str, text: str) -> None:
    """The message gives the line and the kind, never the credential."""
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > 12 and PRAGMA not in line:
            for start in range(0, len(line), _WINDOW - _OVERLAP):
                for kind in _kinds(line[start : start + _WINDOW]):
                    raise Invalid(
                        Problem(
                            f"line {number} looks like a credential ({kind}). Say where it is kept instead",
                            f"if it is made up, put `{PRAGMA}` on that line.",
                            field,
                        )
                    )


def quotable(text: str, most: int = 140) -> str:
    """The start of a private text in one line, with whatever could be a credential left out."""
    line = " ".join(text[:_WINDOW].split())
    try:
        shown = _SECRET_LIKE.sub(lambda match: (match[1] or "") + "[hidden]", redact("", line))
    except Invalid:
        shown = line.lower().partition("<private")[0]
    return "[left out: it may hold a credential]" if any(_kinds(shown)) else one_line(shown, most)


def _kinds(text: str) -> Iterator[str]:
    for kind, rule in credential_rules():
        match = rule.search(text)
        if match and (kind != "Basic Auth Credentials" or is_plausible(match[1])):
            yield kind
    if any(word in text.lower() for word in ("key", "pass", "pwd", "secret")):
        from detect_secrets.plugins.keyword import KeywordDetector

        if any(len(value) >= 12 and is_plausible(value) for value in KeywordDetector().analyze_string(text)):
            yield "a quoted secret"


def is_plausible(value: str) -> bool:
    """Not `password`, `${TOKEN}`, a sentence or a path, as documents have them."""
    mixed = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    return mixed and " " not in value and value.count("/") < 2 and not _PLACEHOLDER.search(value)


@functools.cache
def credential_rules() -> list[tuple[str, re.Pattern[str]]]:
    modules = [importlib.import_module(f"detect_secrets.plugins.{name}") for name in _PLUGINS.split()]
    detectors = [
        member()
        for module in modules
        for member in vars(module).values()
        if isinstance(member, type) and member.__module__ == module.__name__ and hasattr(member, "denylist")
    ]
    rules = [(detector.secret_type, rule) for detector in detectors for rule in detector.denylist]
    return rules + [(kind, re.compile(rule)) for kind, rule in _NEWER.items()]
