"""Finding the values that a line names as secrets, and telling them from code that only mentions one."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from dd_hooks.engine.credentials import is_plausible

# How surely a name is a secret's. A `doubtful` one needs a value that looks random, and so does
# a `key` of no known kind, outside an environment.
Sort = Literal["password", "token", "key", "doubtful", "none"]

# These two are matched in lower case, which is much quicker than ignoring case.
_NAME_AND_SIGN = re.compile(
    r"""(?:key|token|secret|pass|pwd|_pw|credential)[\w-]{0,30}+(?P<quote>\\?["']\]?)?
        (?P<sign>(?::\ ?(?:str|string))?[ \t]{0,20}(?::=|=>|=(?![=~]))[ \t]{0,3}
            |\ ?:(?!:)[ \t]{0,20}|\ is\ |\ |>(?=[^<>]{1,200}</))""",
    re.VERBOSE,
)
_HEADER = re.compile(r"(?:bearer |authorization: (?:basic|token) )([\w+/=~.-]{6,})(?![\w(\[])")
_NAME_BACKWARDS = re.compile(r"[\w.-]*")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_QUOTED = re.compile(r"""(\\?["'])((?:(?!\1)(?:\\.|[^\\`])){1,2000}+)\1""")
_BARE = re.compile(r"""(?:\\?["'])?((?:[^\s"'`;&|,()<>\[\]{}\\])++)""")
_REST_OF_A_SETTING = re.compile(r"""(?!.*(?:&&|\|\||\$[({]|;[a-z]+$))[^\s"'`]*[^\s"'`,;)\\](?=\s*$)""")
# What stands before a file's line in a listing, a diff or a search's output.
_MARGIN = re.compile(r"(?:[^\s./]*[./]\S*:)?[\s\d→+-]*(?:export )?")
_PLAIN = re.compile(r"[\w+/=~!@#^.-]{6,}")

_PASSWORDS = ("password", "passwd", "passphrase", "pwd", "pw", "secret")
_TOKENS = ("token", "apikey", "credential", "credentials", "secretkey", "accesskey", "privatekey")
_KINDS_OF_KEY = frozenset(
    "api access private secret auth account signing encryption master license client app service".split()
)
_WITH_A_PASS = frozenset("db database smtp mail ftp user admin root mysql pg redis auth login key".split())
_STILL_THE_SECRET = frozenset("key base value prod production dev staging live test old new".split())
_ABOUT_A_SECRET = frozenset(
    """file path dir url uri endpoint name names id ids type kind count length len size limit min max ttl env
    expiry expires timeout field label header prefix pattern regex format policy required enabled var ref arn
    error message prompt stdin provider source store helper mode method rate usage budget algorithm""".split()
)
_NO_SECRETS = frozenset(
    """true false null none undefined string number boolean bytes object unknown optional required missing
    invalid expired inherit include write value option flag argument instead prompt hidden redacted""".split()
)
_STANDS_FOR_ONE = re.compile(
    r"\$[A-Za-z_]\w*$|\$[A-Z_]+\b|\$\d$|.*\$[{(]|.*\{[{\w.]*\}|\{\{|[<\[]|%\(?\w*[%)]|%\w$|.*(?:\*\*\*|\.\.\.|…)"
    r"|(?i:your[_ -]|xxx)|\w+://|(?:~|\.\.?)/|(?:/[a-z_.][\w.-]*)+/?$|/[A-Za-z]+/[a-z]|[A-Za-z]:\\"
)
_NAME_IN_CODE = re.compile(r"[*&!@:]?[A-Za-z_]\w*(?:(?:\??\.|::)[A-Za-z_]\w*)*[!?:.]?")
_VARIABLE = re.compile(r"[A-Z]+(?:_[A-Z]+)+|[a-z_]+(?:\.[A-Za-z_]+)+")
_MENTION = re.compile(r"pass(?:w|phrase|\b|_)|secret|token|key(?:s?\b|_)|pwd|cred(?:s|ential)", re.IGNORECASE)
_SHORTEST = 4
_LONGEST_IN_CODE = 200


def secret_spans(line: str, lowered: str) -> Iterator[tuple[int, int]]:
    """Where each such value starts and ends, without its quotes. `lowered` has the line's length."""
    position = 0
    while named := _NAME_AND_SIGN.search(lowered, position):
        position = named.end()
        if span := _value_after(named, line):
            position = span[1]
            yield span
    if "bearer " in lowered or "authorization: " in lowered:
        for header in _HEADER.finditer(lowered):
            value = line[header.start(1) : header.end(1)]
            if is_plausible(value) or (len(value) >= 16 and not _MENTION.search(value)):
                yield header.span(1)


def _value_after(named: re.Match[str], line: str) -> tuple[int, int] | None:
    sign = named["sign"]
    is_in_a_dockerfile = line.startswith("ENV ")
    if sign == " " and not (is_in_a_dockerfile or "-" in line[max(named.start() - 30, 0) : named.start()]):
        return None
    name_end = named.start("quote") if named["quote"] else named.start("sign")
    backwards = _NAME_BACKWARDS.match(line[max(name_end - 80, 0) : name_end][::-1])
    name = backwards[0][::-1] if backwards else ""
    name_start = name_end - len(name)
    if sign == " " and (named["quote"] or not (is_in_a_dockerfile or name.startswith("-"))):
        return None
    lead = line[max(name_start - 100, 0) : name_start]
    sort = sort_of(f"{lead[-8:]}{name}" if name.lower() == "key" and lead.endswith(" ") else name)
    if sort == "none":
        return None
    is_sure = sign == "=" if sort == "key" else sort != "doubtful"
    if is_sure and sign != " is ":
        span = _sure_value(line, named.end(), name, lead, sign, sort)
        if span:
            return span
    start = named.end() + line.startswith(("'", '"'), named.end())
    plain = _PLAIN.match(line, start)
    if plain is None:
        return None
    is_random = is_plausible(plain[0]) and not line.startswith(("(", "["), plain.end())
    return plain.span() if is_random or len(plain[0]) > _LONGEST_IN_CODE else None


@lru_cache(maxsize=4096)
def sort_of(name: str) -> Sort:
    words = [word.lower() for word in _WORD.findall(name)]
    for at in reversed(range(len(words))):
        sort = _sort_of_word(words[at], words[at - 1] if at else "", name)
        following = words[at + 1 :]
        if sort == "none" or (sort == "doubtful" and at and words[at - 1].endswith(_PASSWORDS)):
            continue
        if not _ABOUT_A_SECRET.isdisjoint(following):
            return "none"
        if _STILL_THE_SECRET.issuperset(following) or name.isupper():
            return sort
        return "none" if sort == "doubtful" else "doubtful"
    return "none"


def _sort_of_word(word: str, previous: str, name: str) -> Sort:
    if word.endswith(_PASSWORDS):
        return "password"
    if word.endswith(_TOKENS) or (word == "key" and previous in _KINDS_OF_KEY):
        return "token"
    if word.endswith("pass") and (previous or word.removesuffix("pass")) in _WITH_A_PASS:
        return "password"
    if word == "pass" and name != "PASS":  # which is how a test says that it passed
        return "password" if name.isupper() or name == "--pass" else "doubtful"
    if word in ("key", "keys") and ("_key" in name.lower() or previous in _KINDS_OF_KEY or name == "--key"):
        is_public = previous in ("public", "primary", "foreign", "sort", "cache", "partition")
        return "key" if name.isupper() and word == "key" and not is_public else "doubtful"
    return "doubtful" if word.endswith(("tokens", "secrets", "passwords")) else "none"


def _sure_value(line: str, start: int, name: str, lead: str, sign: str, sort: Sort) -> tuple[int, int] | None:
    """The value of a name that is surely a secret's, unless it is code or a placeholder."""
    is_literal = _takes_no_variable(name, lead, sign)
    starts_the_line = _MARGIN.fullmatch(lead) is not None
    if quoted := _QUOTED.match(line, start):
        value = quoted[2]
        may_have_spaces = is_literal or (sort == "password" and not _MENTION.search(value))
        if (" " in value and not may_have_spaces) or value != value.strip() or value[0] in ",;)":
            return None
        return quoted.span(2) if _is_a_secret(value, sort, is_literal=is_literal) else None
    bare = _BARE.match(line, start)
    if bare is None or bare[1].startswith("-"):
        return None
    start, end = bare.span(1)
    if end - start > _LONGEST_IN_CODE:  # to hide it also keeps a long line from being read again and again
        return start, end
    is_code = _NAME_IN_CODE.fullmatch(bare[1]) and not line.startswith("&", end)
    is_a_setting = starts_the_line and (is_literal or not is_code)
    if is_a_setting and (rest := _REST_OF_A_SETTING.match(line, start, start + 8000)):
        end = rest.end()
    value = line[start:end]
    if line.startswith(("(", "[", "{"), end) or not _is_a_secret(value, sort, is_literal=is_literal):
        return None
    if is_literal:
        return start, end
    ends_the_line = line[end : end + 40].strip()[:1] in ("", "#")
    if not _NAME_IN_CODE.fullmatch(value):
        is_prose = not (starts_the_line or ends_the_line or line[end] in ",}\"'")
        return None if is_prose else (start, end)
    is_qualified = sort == "password" or name.lower() not in _TOKENS or len(value) >= 16
    is_a_word = value.isalnum() and len(value) >= 6 and not _MENTION.search(value)
    is_a_field = "." in name and sign != "="
    if starts_the_line and ends_the_line and is_qualified and is_a_word and not is_a_field:
        return start, end
    return None


def _takes_no_variable(name: str, lead: str, sign: str) -> bool:
    """Whether it is in an environment, a flag, an address, a connection string, a header or XML."""
    if name.startswith("-") or sign in (" ", ">"):
        return True
    if sign == "=":
        return name.isupper() or lead.endswith((";", "?", "&", "/:"))
    return name.lower().startswith("x-")


def _is_a_secret(value: str, sort: Sort, *, is_literal: bool) -> bool:
    if len(value) < _SHORTEST or value.lower().rstrip(".?") in _NO_SECRETS:
        return False
    if _STANDS_FOR_ONE.match(value[:200]) or _VARIABLE.fullmatch(value) or not re.search(r"[^\W_]", value):
        return False
    if value.isdigit():
        return sort == "password" or len(value) >= 12
    is_a_name = re.fullmatch(r"[A-Za-z_]+(?:-[A-Za-z]+){0,2}", value) and _MENTION.search(value)
    return is_literal or not is_a_name
