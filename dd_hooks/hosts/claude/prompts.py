"""What a person typed in a Claude Code transcript, and what the client wrote in their name."""

import re
from collections.abc import Iterator

from dd_hooks.hosts.entries import Entry, Mark, Notice, Origin, Prompt, string
from dd_hooks.hosts.payload import own_words, part
from dd_hooks.hosts.protocol import Fields

_INTERRUPTED = "[Request interrupted"
_NOT_TYPED = ("<local-command-", "<bash-", "Caveat: The messages below", "Stop hook feedback:")
_WRITTEN_FOR_THE_PERSON = ("Implement the following plan:", "This session is being continued from")
_NOTE = re.compile(
    r"(Operation stopped by hook|\w+ operation blocked by hook|Unknown (skill|slash command))(:|$)"
    r"|Tool loaded\.$"
    r"|<(?P<tag>[a-z]+(-[a-z]+)+)[ >].*</(?P=tag)>$",  # one element, such as <ci-monitor-event>
    re.S,
)
_ADVICE_AFTER_A_REFUSAL = "\n\nNote: The user's next message"
_QUESTIONS_DECLINED = "The user wants to clarify these questions."
_ANSWER_SO_FAR = re.compile(r"^  (?:Answer|User notes): (.+)", re.M)


def said_in_a_refusal(result: str, origin: Origin) -> Iterator[Entry]:
    words = result.partition("the user said:")[2].partition(_ADVICE_AFTER_A_REFUSAL)[0]
    words = own_words(words).strip()
    typed = words
    if words.startswith(_QUESTIONS_DECLINED):
        typed = "\n".join(_ANSWER_SO_FAR.findall(words))
    if words:
        yield Prompt(origin, typed or _QUESTIONS_DECLINED, is_persons=bool(typed), given_as="answer")


def said_in(line: Fields, text: str, origin: Origin, *, is_queued: bool = False) -> Iterator[Entry]:
    """The client writes much in the person's name."""
    if text.lstrip().startswith("<task-notification>"):
        yield Notice(origin, text, inside("status", text))
    elif text.startswith(_INTERRUPTED):
        yield Mark(origin, "interruption")
    elif not (line.get("isMeta") or line.get("isCompactSummary") or origin.agent):
        typed = own_words(_as_typed(text)).strip()
        is_queued = is_queued or line.get("type") == "queued_command"
        name = typed.split(maxsplit=1)[0][1:] if typed.startswith("/") else ""
        if _NOTE.match(typed):
            yield Prompt(origin, typed, is_persons=False, given_as="note")
        elif typed:
            skill = "" if "/" in name else name  # that is a path
            yield Prompt(origin, typed, _is_persons(line, typed), "queued" if is_queued else "turn", skill)


def _is_persons(line: Fields, text: str) -> bool:
    if line.get("entrypoint") == "sdk-cli" or line.get("promptSource") == "system":
        return False
    if line.get("promptSource") == "sdk" and string(line.get("entrypoint")).startswith("sdk"):
        return False  # an editor's prompts come through the SDK too, but under its own name
    return part(line, "origin").get("kind", "human") == "human" and not text.startswith(
        _WRITTEN_FOR_THE_PERSON
    )


def _as_typed(text: str) -> str:
    """A slash command is stored in tags. One of the client's own, given no words, prompts nothing."""
    if not text.startswith(("<command-name>", "<command-message>")):
        return "" if text.startswith(_NOT_TYPED) else text
    name, words = inside("command-name", text), inside("command-args", text)
    return f"{name} {words}".strip() if words or text.startswith("<command-message>") else ""


def inside(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]
