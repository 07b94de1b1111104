"""Following what the person asks for, for the checks that have `unless_asked`."""

from __future__ import annotations

from dd_hooks.engine.keys import ALWAYS, RELEASABLE_CHECKS
from dd_hooks.engine.words import has_keyword, split_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.compiled import Check
    from dd_hooks.hosts.event import Event
    from dd_hooks.state.agent import Agent
    from dd_hooks.state.index import Index

_YES = set("yes yeah yea yep yup y sure ok okay alright absolutely do ahead proceed good lgtm 👍".split())
_GO_ON = set("continue resume retry again going on ahead proceed".split())
_BESIDES = set(
    "please thanks thank you go keep carry try it that this them both for let s lets now just sounds "
    "looks great recommended".split()
)
_WORDS_OF_A_BARE_MESSAGE = _YES | _GO_ON | _BESIDES


class Requests:
    def __init__(self, agent: Agent, index: Index) -> None:
        self._agent = agent
        self._request = agent.request
        self._checks = index.checks_under(RELEASABLE_CHECKS, ALWAYS)

    def note_prompt(self, event: Event) -> None:
        """A prompt that starts a turn replaces the request. One that is typed during a turn adds to it."""
        words = split_words(event.prompt)
        if event.agent or not event.is_request or not (event.prompt.strip() or event.skill):
            return
        request = self._request
        joins_a_turn = request.turn is not None and event.turn in ("", request.turn)
        accepts = request.offered is not None and _is_yes(words)
        goes_on = _is_bare(words, _GO_ON) and not accepts
        if not (joins_a_turn or goes_on):
            request.released = set()
        if accepts:
            request.released |= request.offered or set()
        if event.skill and f"${event.skill}" not in event.prompt:  # some hosts send its text in its place
            self._hear(event.skill)
        self._hear(event.prompt)
        request.offered = None
        request.turn = event.turn
        self._save()

    def note_answers(self, answers: list[tuple[str, str]]) -> None:
        """Each is the text of a question that the agent put with a tool, and the person's answer to it."""
        for question, answer in answers:
            if _is_yes(split_words(answer)):
                self._request.released |= self._offered_by(question)
            self._hear(answer)
        self._save()

    def note_end_of_turn(self, reply: str) -> None:
        """The request stands until the next, since a subagent or a background task may still be at work."""
        request = self._request
        request.turn = None
        request.released_in_turn = set()
        request.offered = None
        last_paragraph = reply.strip().rpartition("\n\n")[2]
        if "?" in last_paragraph or "？" in last_paragraph:
            request.offered = self._offered_by(reply)
        self._save()

    def _hear(self, message: str) -> None:
        for check in self._named_in(message):
            from dd_hooks.engine.asking import stance

            is_asked = stance(message, check["unless_asked"])
            if is_asked:
                self._request.released.add(check["memory"])
            elif is_asked is not None:
                self._request.released.discard(check["memory"])
        self._request.released_in_turn |= self._request.released

    def _offered_by(self, reply: str) -> set[str]:
        offered = set()
        for check in self._named_in(reply):
            from dd_hooks.engine.asking import offers

            if offers(reply, check["unless_asked"]):
                offered.add(check["memory"])
        return offered

    def _named_in(self, text: str) -> list[Check]:
        """Most texts have none of the phrases, and are spared the import of what reads sentences."""
        words = split_words(text)
        named = []
        for check in self._checks:
            if any(has_keyword(words, phrase) for phrase in check["unless_asked"]):
                named.append(check)
        return named

    def _save(self) -> None:
        try:
            self._request.save(self._agent.folder.parent)
        except OSError as error:
            self._agent.failure = error


def _is_yes(words: list[str]) -> bool:
    """It may go on to ask for more, as in "yes, and update the changelog"."""
    for number, word in enumerate(words):
        if word in ("and", "also", "then"):
            return _is_bare(words[:number], _YES)
    return _is_bare(words, _YES)


def _is_bare(words: list[str], meaning: set[str]) -> bool:
    return _WORDS_OF_A_BARE_MESSAGE.issuperset(words) and not meaning.isdisjoint(words)
