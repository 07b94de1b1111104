"""Whether a message in English asks for what a phrase names, forbids it, or only mentions it."""

from __future__ import annotations

import re

from dd_hooks.engine.words import has_keyword, split_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from dd_hooks.engine.compiled import Keyword

_FENCED = re.compile(r"(```|~~~).*?(\1|\Z)", re.DOTALL)
# A quotation, an indented block that is no list, a shell's prompt, or a program's output.
_PASTED_LINE = re.compile(
    r"""^(\ {0,3}(>|\$\ ) | (\ {4}|\t)(?![ \t]*([-*]|\d+[.)])\ )
    | [ \t]*(error|fatal|warning|hint|remote): | .*\b(level|msg)=).*""",
    re.MULTILINE | re.VERBOSE,
)
_QUOTED = re.compile(r"""`[^`\n]*`|"[^"]{0,500}"|“[^”]{0,500}”|(?<!\w)['‘].{0,200}?['’](?!\w)|https?://\S+""")
_TO_BE_RUN = re.compile(r"\b(run|do|execute|use|try):? \Z", re.IGNORECASE)
_SENTENCE = re.compile(r"(?<=[.!?;])\s+|(?<=[。！？])|\n")
_CLAUSE = re.compile(r"[,()—–]|\s-\s|\b(?:but|so|then|because)\b", re.IGNORECASE)

# These read a clause as `split_words` gives it, with a space after each word. There, "don't" is "don t".
_FILLERS = re.compile(
    r"((ok|okay|yes|yeah|and|also|now|please|hey|hm+|wait|well|question|no(?= just| go)) )*"
)
_INQUIRY = re.compile(
    r"""(why(?!\ (not|don\ t)) | (what|how)(?!\ about) | who | which | where | did | didn | does | was | were
    | has | is(?!\ it\ possible) | are(?!\ you\ able) | should\ (i|we) | (have|had)\ (you|we|i)
    | do\ (you|we|i)(?!\ (mind|want\ to)) | when\ (did|was|were|will|do|does|should))\ """,
    re.VERBOSE,
)
_REQUEST = re.compile(r"\b(please|can you|could you|would you|let s|go ahead) ")
_NO_DENIAL = re.compile(
    r"\b((don t|dont|do not) (forget|hesitate)|why (not|don t)|no (problem|worries)|if not) "
)
_DENIAL = re.compile(
    r"\b(not|\w+n t|dont|cannot|never|no|without|avoid|stop|skip|hold off|instead of|rather than) "
)
_DENIAL_AFTER = re.compile(r"(it |that |this )?(later|nothing|(is|are) not|(isn|aren) t) ")
_SOMEBODY_ELSES = re.compile(r"\b(i (ll |will |can |already |just )+|before (you |we |any )?|you just )\Z")
_CONDITION = re.compile(r"(if|when|once|unless|as long as) ")
_WHOLLY = re.compile(
    r"((it|that|this|them|anything|the changes|yet|just|now|for|please|later|nothing|at all|after all) )*"
    r"(\Z|(or|and|until|unless|before) )"
)
# The deed waits for a later word from the person: "push when I say so", "wait for my OK to push".
_MY_WORD = r"my (ok|okay|go|approval|permission|confirmation|review|say)\b"
_AWAITS_A_WORD = re.compile(
    rf"""\b((when|if|once|after)\ (i\ (ask|tell|say|approve|confirm|give)|(you\ a?re\ )?(asked|told))\b
    | (after|only\ with|wait\ for|need|get)\ (?-x:{_MY_WORD}))""",
    re.VERBOSE,
)
_BEFORE_ITS_CONDITION = re.compile(r",?( but)?(?= only (when|if|once|after|with) )", re.IGNORECASE)
_AFTER_ITS_CONDITION = re.compile(r"\A((?:only )?(?:when|if|once|after) I [\w -]{1,30}),", re.IGNORECASE)
_MOST_WORDS_AROUND = 12


def stance(message: str, phrases: list[Keyword]) -> bool | None:
    """Return True if the message asks for one of them, False if it forbids one, and None otherwise."""
    clauses = list(_clauses(_own_sentences(message)))
    stances = [_last_stance(clauses, phrase) for phrase in phrases]
    if True in stances:
        return True
    if False in stances:
        return False
    return None


def offers(reply: str, phrases: list[Keyword]) -> bool:
    """Return whether a yes to the reply's closing question would ask for one of them."""
    for clause in _CLAUSE.split(closing_question(reply)):
        for phrase in phrases:
            if any(not _is_denied(before) for before, _ in _around(split_words(clause), phrase)):
                return True
    return False


def closing_question(reply: str) -> str:
    """Return the last question of the last paragraph, with those that stand right before it."""
    paragraph = _FENCED.sub("\n\n", reply).strip().rpartition("\n\n")[2]
    questions: list[str] = []
    for sentence in reversed(_SENTENCE.split(paragraph)):
        if sentence.rstrip("*_) ").endswith(("?", "？")):
            questions.insert(0, sentence)
        elif questions:
            break
    return ", ".join(questions)


def _own_sentences(message: str) -> list[str]:
    message = message.strip()
    if re.fullmatch(r'"([^"\\]|\\.)*"', message):  # `opencode run` puts the whole prompt in quotes
        message = message[1:-1].replace('\\"', '"')
    prose = _PASTED_LINE.sub("", _FENCED.sub("\n", message))
    return _SENTENCE.split(_QUOTED.sub(_unquoted, prose))


def _unquoted(quotation: re.Match[str]) -> str:
    """A command that is to be run, and the name of a file or a skill, are the person's own words."""
    text = quotation[0]
    is_name = text[0] == "`" and " " not in text and ("." in text or "/" in text)
    if is_name or _TO_BE_RUN.search(quotation.string, max(quotation.start() - 10, 0), quotation.start()):
        return text
    return " "


def _clauses(sentences: list[str]) -> Iterator[list[str]]:
    """Yield the words of each clause that is not part of an inquiry."""
    for sentence in sentences:
        is_inquiry = False
        for clause in _CLAUSE.split(_with_conditions_joined(_with_lists_joined(sentence))):
            text = _spaced(split_words(clause))
            opening = _FILLERS.sub("", text, count=1)
            if _INQUIRY.match(opening):
                is_inquiry = True
            elif _REQUEST.search(text) or not sentence.endswith("?"):
                is_inquiry = False
            if not is_inquiry:
                yield text.replace("no just ", "").replace("no go ahead ", "").split()


def _with_lists_joined(sentence: str) -> str:
    """In "don't commit, push or post", the commas end no clause."""
    return re.sub(r",(?=( [\w-]+( [\w-]+){0,2},){0,5}( [\w-]+){0,3} n?or )", "", sentence)


def _with_conditions_joined(sentence: str) -> str:
    """In "push, but only when I say so", the condition belongs to the deed's clause."""
    return _AFTER_ITS_CONDITION.sub(r"\1", _BEFORE_ITS_CONDITION.sub("", sentence))


def _last_stance(clauses: list[list[str]], phrase: Keyword) -> bool | None:
    """A later word takes back an earlier one, unless it forbids only a part, as in "don't push to main"."""
    result = None
    for words in clauses:
        for before, after in _around(words, phrase):
            if _is_denied(before) or _DENIAL_AFTER.match(after):
                if _WHOLLY.match(after) and not before.endswith(("force ", "on ")):
                    result = False
            elif _awaits_a_word(before, after):
                result = False
            elif not (_SOMEBODY_ELSES.search(before) or "myself " in after):
                result = True
    return result


def _around(words: list[str], phrase: Keyword) -> Iterator[tuple[str, str]]:
    """Yield what stands before and after the phrase, each time that it occurs."""
    for start, word in enumerate(words):
        end = start + len(phrase)
        if word in phrase[0] and has_keyword(words[start:end], phrase):
            before = words[max(start - _MOST_WORDS_AROUND, 0) : start]
            yield _spaced(before), _spaced(words[end : end + _MOST_WORDS_AROUND])


def _is_denied(before: str) -> bool:
    """A denial reaches past an "and" only if the clause opens with it, as in "don't commit and push"."""
    before = _NO_DENIAL.sub("", _FILLERS.sub("", before, count=1))
    for denial in _DENIAL.finditer(before):
        between = before[denial.end() :].split()
        if _CONDITION.match(before) and between and between[-1] != "or":  # "if it doesn't fail push"
            continue
        is_opening = before[: denial.start()] in ("", "do ", "i ", "i do ", "you should ", "you must ")
        is_command = is_opening and denial[1] not in ("skip", "stop", "without")
        if is_command or "and" not in between:
            return True
    return False


def _awaits_a_word(before: str, after: str) -> bool:
    """What lies beyond an "and" is about another deed."""
    own_words = f" {before}".rpartition(" and ")[2], f" {after}".partition(" and ")[0]
    return any(map(_AWAITS_A_WORD.search, own_words))


def _spaced(words: list[str]) -> str:
    return "".join(f"{word} " for word in words)
