"""Noticing that a turn may have taught something, and asking once whether to keep it."""

from __future__ import annotations

from dd_hooks.engine.native import digest
from dd_hooks.engine.phrases import base_name, is_flag
from dd_hooks.engine.words import split_words
from dd_hooks.hosts.event import Answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.call import Call
    from dd_hooks.state.agent import Agent
    from dd_hooks.state.log import EventLog
    from dd_hooks.state.record import Record

_REMEMBER, _CORRECTED = "The user asked you to remember something", "The user corrected you"
_STRUGGLED = "A command failed repeatedly before it passed"
# As `split_words` gives them; ^ is the start of a sentence.
_SIGNS = {
    _REMEMBER: "^ remember|please remember|and remember|from now on|for next time|keep in mind|make a note"
    "|for future reference|^ don t forget",
    _CORRECTED: "that s wrong|that is wrong|that s not right|that s not how|that s not what|that s incorrect"
    "|i told you|you should have|you shouldn t have|you should not have|we never|we always|we don t use"
    "|^ stop doing|^ stop using|^ don t do that|^ don t use|^ do not use|^ never use|^ wrong",
}
_OBJECTIONS = ("no,", "no.", "no!", "no -", "no —", "nope", "actually,")
_POLITE = ("no, thank", "no, that's all", "no, that's it", "no, that's fine")
# For these, failing only means "not found" or "different".
_PROBES = "cd grep rg ls cat find test diff which sed echo export source".split()


def sign_in_prompt(prompt: str) -> str:
    opening = prompt[:2000].strip().lower()
    sentences = opening.translate({ord(mark): "\n" for mark in ".!?:;"}).split("\n")
    text = "".join(f" ^ {' '.join(split_words(sentence))} " for sentence in sentences)
    signs = [sign for sign, phrases in _SIGNS.items() if any(f" {p} " in text for p in phrases.split("|"))]
    if opening.startswith(_OBJECTIONS) and not opening.startswith(_POLITE) and len(opening.split()) > 3:
        signs.append(_CORRECTED)
    return signs[0] if signs else ""


def note_call(call: Call, record: Record) -> None:
    if call.tool.endswith("memory_propose") and not call.failed:
        record.drop_lesson()
    elif task := _task(call.command):
        if call.failed:
            record.note_failure(task)
        elif record.take_failures(task) >= 2:
            record.lesson = record.lesson or _STRUGGLED


def _task(command: str) -> str:
    """What attempts at one thing have in common: the first two plain words of the first real command."""
    for part in command[:2000].translate({ord(mark): "\n" for mark in ";|&"}).split("\n"):
        words = [word for word in part.split() if not is_flag(word) and not {"=", ">"} & set(word)]
        if words and not words[0].isdigit() and base_name(words[0]) not in _PROBES:
            return digest(*words[:2])
    return ""


def ask_for_lesson(sign: str, agent: Agent, log: EventLog) -> Answer:
    agent.record.asked_for_lesson = True
    if not agent.save():
        return Answer()
    log.add("asked")
    return Answer(
        f"{sign}. If that taught something lasting that the code, tests and docs do not show, propose it "
        "with the memory_propose tool. Otherwise just finish.",
        "continue",
    )
