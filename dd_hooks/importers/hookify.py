"""hookify's rules: as checks where they can be, and otherwise as triggers."""

import random
import re
from typing import NamedTuple

import yaml
from rstr.xeger import Xeger

from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.text import one_line
from dd_hooks.importers import front_matter
from dd_hooks.memory.format.schema import Fields

DECIDING_FIELDS = ("event", "action", "pattern", "conditions")
_FIELD_OF_EVENT = {"bash": "command", "file": "new_text", "prompt": "user_prompt"}
_AS_PATTERN = {
    "contains": "{}",
    "not_contains": "{}",
    "equals": "^{}$",
    "starts_with": "^{}",
    "ends_with": "{}$",
}
_PLAINER = {"\\s+": " ", "\\s*": "", "\\s": " ", ".*": " ", ".+": "x"}
_PLAIN_PATH = re.compile(r"(?:\.\*)?((?:[\w/-]|\\\.)*)(?:\((?:\?:)?([\w|]+)\)|(\w)\?)?(\$?)")


class HookifyCondition(NamedTuple):
    field: str
    operator: str
    pattern: str


class CannotFollow(Exception):
    """The rule is sound, and nothing here would fire where it does. The message says why."""


def hookify_fields(fields: dict[str, str], name: str, message: str) -> Fields:
    """The triggers and the check."""
    event, action = (front_matter.word(fields, key) for key in ("event", "action"))
    if front_matter.word(fields, "enabled") in ("false", "no"):
        raise CannotFollow("it is not enabled")
    if event not in _FIELD_OF_EVENT:
        raise CannotFollow(f"its event is {event or 'all'}, and a check is on files or on commands")
    conditions = _conditions(fields, _FIELD_OF_EVENT[event])
    if event == "prompt":
        return {"triggers": [{"on": ["prompt"], "keywords": _keywords(conditions)}]}
    paths = [_globs(each) for each in conditions if each.field == "file_path"]
    rest = [each for each in conditions if each.field != "file_path"]
    if len(paths) > 1:
        raise CannotFollow("it has several conditions on the path")
    first_line = next((line.strip("#* ") for line in message.splitlines() if line.strip()), name)
    check: Fields = {"say": one_line(first_line, 200)}
    if not rest:
        if action == "block":
            return {"check": {"if_touched": paths[0], "on": ["edit", "write"], "enforce": "deny", **check}}
        return {"triggers": [{"on": ["edit", "write"], "paths": paths[0]}]}
    check |= _patterns(rest, event) | ({"paths": paths[0]} if paths else {})
    check["enforce"] = "deny" if action == "block" else "report"
    return {"check": check}


def _conditions(fields: dict[str, str], default_field: str) -> list[HookifyCondition]:
    """hookify takes values as they are typed, so no backslash is an escape."""
    if "conditions" not in fields:
        first_line = fields.get("pattern", "").strip().partition("\n")[0]  # a comment may follow
        if not (pattern := first_line.strip().strip("\"'")):
            raise Invalid("it has neither a pattern nor conditions")
        return [HookifyCondition(default_field, "regex_match", pattern)]
    quoted = re.sub(
        r"(pattern:\s*)(.*\S)",
        lambda m: m[1] + "'" + m[2].strip("\"'").replace("'", "''") + "'",
        fields["conditions"],
    )
    try:
        listed = yaml.load(quoted, yaml.BaseLoader)
        conditions = [
            HookifyCondition(each["field"], each.get("operator", "regex_match"), each["pattern"])
            for each in listed
        ]
    except (yaml.YAMLError, KeyError, TypeError):
        conditions = []
    if not conditions or not all(isinstance(part, str) for each in conditions for part in each):
        raise Invalid("its conditions should be a list, each with a field and a pattern")
    return conditions


def _regex(operator: str, pattern: str) -> str:
    if operator == "regex_match":  # which hookify matches in any case
        in_javascript = pattern.replace("(?P<", "(?<").replace("\\A", "^").replace("\\Z", "$")
        return "(?i)" + in_javascript.removeprefix("(?i)")
    if operator not in _AS_PATTERN:
        raise Invalid(f"it has the operator {operator}, which hookify does not know")
    return _AS_PATTERN[operator].format(re.escape(pattern))


def _patterns(conditions: list[HookifyCondition], event: str) -> Fields:
    kind = "command" if event == "bash" else "content"
    known = ["command"] if event == "bash" else ["new_text", "content", "new_string"]
    wanted = [(operator, pattern) for _, operator, pattern in conditions if operator != "not_contains"]
    unless = [_regex(operator, pattern) for _, operator, pattern in conditions if operator == "not_contains"]
    if len(wanted) != 1 or any(field not in known for field, _, _ in conditions):
        raise CannotFollow(f"a check has one pattern, on the {kind}, and its conditions are others")
    ((operator, pattern),) = wanted
    check: Fields = {"on": ["run"]} if event == "bash" else {"on": ["edit", "write"], "when": "edit"}
    check[f"if_{kind}"] = _regex(operator, pattern)
    if unless:
        check[f"unless_{kind}"] = "|".join(unless)
    sample = _sample(pattern) if operator == "regex_match" else pattern
    return check | {"examples": {"violates": sample, "passes": "true" if event == "bash" else ""}}


def _sample(pattern: str) -> str:
    """The shortest of some texts that the pattern matches."""
    maker = Xeger(random.Random(0))
    plainer = pattern
    for loose, plain in _PLAINER.items():
        plainer = plainer.replace(loose, plain)
    sources = (plainer, pattern) if len(pattern) < 500 else ()
    try:
        samples = [maker.xeger(source) for source in sources for _ in range(20)]
        fitting = [each for each in samples if each.isprintable() and re.search(pattern, each, re.IGNORECASE)]
    except (re.error, KeyError, ValueError) as error:
        raise Invalid(f"its pattern is not a Python regular expression ({error})") from None
    if not fitting:
        raise CannotFollow("no example of its pattern could be made, and a check needs one")
    return min(fitting, key=len)


def _alternatives(pattern: str) -> list[str]:
    return re.split(r"\|(?![^(]*\))", pattern)


def _keywords(conditions: list[HookifyCondition]) -> list[str]:
    words = [
        each.replace("\\b", "").replace("\\s+", " ")
        for _, _, pattern in conditions
        for each in _alternatives(pattern)
    ]
    are_plain = all(re.fullmatch(r"[\w -]+", each) for each in words)
    if len(conditions) > 1 or conditions[0].operator == "not_contains" or not are_plain:
        raise CannotFollow("it matches a prompt by more than plain words")
    return words


def _globs(condition: HookifyCondition) -> list[str]:
    _, operator, pattern = condition
    if operator in ("contains", "ends_with"):
        pattern = pattern.replace(".", "\\.") + ("$" if operator == "ends_with" else "")
    globs = []
    for alternative in _alternatives(pattern):
        match = _PLAIN_PATH.fullmatch(alternative)
        if not match or operator not in ("regex_match", "contains", "ends_with"):
            raise CannotFollow(f"its condition on the path, {pattern}, is no glob")
        plain, choices, optional, end = match.groups()
        text = plain.replace("\\.", ".")
        if choices:
            text += f"{{{choices.replace('|', ',')}}}" if "|" in choices else choices
        text += f"{{{optional},}}" if optional else ""
        start = f"**{text}" if text.startswith("/") else f"**/*{text}"
        globs += [start] if end else [f"{start}*", f"{start}*/**"]
    return globs
