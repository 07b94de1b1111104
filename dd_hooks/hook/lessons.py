"""Asking whether to keep a lesson: when told to remember, or when something comes up a third time."""

from __future__ import annotations

from dd_hooks.engine.native import digest
from dd_hooks.engine.words import split_words
from dd_hooks.hosts.event import Answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from dd_hooks.state.agent import Agent
    from dd_hooks.state.folder import Folder
    from dd_hooks.state.index import Index
    from dd_hooks.state.log import EventLog


REMEMBER = "The user asked you to remember something"
SAID_AGAIN = "The user has now had to say this in three conversations"
FAILED_AGAIN = "An error in this turn has now come up in three conversations"
# As `split_words` gives them; ^ is the start of a sentence.
_ASKS_TO_REMEMBER = (
    *("^ remember", "please remember", "and remember", "from now on", "for next time", "keep in mind"),
    *("make a note", "for future reference", "^ don t forget"),
)
_FILE = "repeats"
_CONVERSATIONS, _MOST_KEPT = 3, 5000


def asks_to_remember(prompt: str) -> bool:
    sentences = prompt[:2000].translate({ord(mark): "\n" for mark in ".!?:;"}).split("\n")
    text = "".join(f" ^ {' '.join(split_words(sentence))} " for sentence in sentences)
    return any(f" {phrase} " in text for phrase in _ASKS_TO_REMEMBER)


class Repeats:
    """In which conversations each thing has come up. Only digests are kept."""

    def __init__(self, folder: Folder, session: str, index: Index) -> None:
        self._folder, self._session, self._index = folder, digest(session)[:8], index

    def in_prompt(self, prompt: str) -> bool:
        from dd_hooks.memory.repeats.requests import ROUTINE, requests_in

        keys = [
            key
            for request in requests_in(prompt)
            for key in request.keys()  # noqa: SIM118
            if request.is_correction or not ROUTINE.isdisjoint(key)
        ]
        return self._is_third(keys)

    def in_errors(self, phrases: Iterable[str]) -> bool:
        return self._is_third([tuple(phrase.split()) for phrase in phrases])

    def _is_third(self, keys: list[tuple[str, ...]]) -> bool:
        """True once ever for a thing, and never for one that the store has or has turned down."""
        if not keys:
            return False
        try:
            with self._folder.lock(f"{_FILE}.lock", 2):
                third = self._count(keys)
        except OSError:  # the record's own failure is what the person hears of
            return False
        if not third:
            return False
        from dd_hooks.memory.repeats.coverage import is_spoken_of

        summaries = self._index.summaries()
        return not any(is_spoken_of(list(key), summaries) for key in third)

    def _count(self, keys: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
        seen: dict[str, list[str] | None] = (
            self._folder.load(_FILE) or {}
        )  # None once it has been asked about
        names = {digest(*key): key for key in keys}
        third = []
        for name, key in names.items():
            sessions = seen.pop(name, [])
            seen[name] = (
                sessions if sessions is None or self._session in sessions else [*sessions, self._session]
            )
            if len(seen[name] or ()) >= _CONVERSATIONS:
                third.append(key)
        if third:  # what came with it is the same matter in other words
            seen.update(dict.fromkeys(names))
        spare = [name for name, sessions in seen.items() if sessions is not None][
            : max(0, len(seen) - _MOST_KEPT)
        ]
        self._folder.save(_FILE, {name: sessions for name, sessions in seen.items() if name not in spare})
        return third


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
