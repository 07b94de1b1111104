"""What one agent has been told. Its attributes are what is stored, so they are plain data."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.compiled import Rule

_MOST_HEARINGS = 2
_MOST_EVENTS = 64
_SECONDS_APART = 20  # a host runs the hooks of one event together


class AgentRecord:
    def __init__(self, stored: dict[str, object]) -> None:
        self.epoch = 0
        self.start_epoch()
        self._told: dict[str, list[str]] = {}  # per file and check: the lines reported in this turn
        self._turn = 0
        self._pauses: dict[tuple[str, int], bool] = {}  # by memory and turn: whether its outcome is logged
        self._open_reports: dict[tuple[str, str], bool] = {}  # by memory and file: whether it is waived
        self._events: dict[str, tuple[float, dict[str, int]]] = {}  # when, and how often per registration
        self._worktrees: dict[str, list[str]] = {}  # in which each running command acts
        self._followed: list[str] = []  # the latest calls whose ends a form with state waits for
        self.unsent = ""  # context that waits for an event on which the host can carry it
        self.sdd_change = ""
        vars(self).update(stored)

    def start_epoch(self) -> None:
        """The agent's context is empty."""
        self.epoch += 1
        self._delivered: dict[str, str] = {}  # id and revision
        self._occasions: dict[str, str] = {}  # the call or turn with which each was delivered
        self._matched: list[str] | None = None  # in this turn, until it is known whether it follows a rewind
        self._heard: dict[str, int] = {}  # reports per file, or per check and command
        self._paused: dict[str, tuple[int, str]] = {}  # per call: its turn, and the id of its retry
        self._asked = ""  # the id of the last call that a check put to the person
        self._asked_for: list[str] = []
        self._own_changes: dict[str, str] = {}  # evidence that the agent changed, and its hash before that
        self.waiting: list[str] = []  # ids of memories that did not fit
        self.needs_offer_reminder = True

    def end_turn(self) -> None:
        self._told.clear()
        self._open_reports.clear()

    @property
    def has_something_pending(self) -> bool:
        """For the next event of any kind to send, or to find out."""
        return bool(self.waiting or self.unsent or self.may_be_rewound)

    def lacks(self, rule: Rule) -> bool:
        return self._delivered.get(rule["id"]) != rule["revision"]

    def note_delivered(self, rule: Rule, occasion: str) -> None:
        self._delivered[rule["id"]] = rule["revision"]
        self._occasions[rule["id"]] = occasion

    def note_own_change(self, path: str, hash_before: str) -> None:
        self._own_changes.setdefault(path, hash_before)

    def is_own_change(self, path: str, recorded_hash: str) -> bool:
        """Whether the evidence was as recorded until this agent changed it."""
        return self._own_changes.get(path) == recorded_hash

    def suspect_rewind(self) -> None:
        self._matched = [] if self._delivered else None

    @property
    def may_be_rewound(self) -> bool:
        return self._matched is not None

    def note_matched(self, memories: list[str]) -> None:
        if self._matched is not None:
            self._matched += [memory for memory in memories if memory not in self._matched]

    def rewind(self, lost_occasions: set[str]) -> None:
        """What was held back in this turn, as if the agent had it, now waits to be sent."""
        lost = [memory for memory, occasion in self._occasions.items() if occasion in lost_occasions]
        for memory in lost:
            del self._delivered[memory], self._occasions[memory]
        self.waiting += [memory for memory in lost if memory in (self._matched or ())]
        self._matched = None
        if lost:
            self._heard.clear()

    def note_worktrees(self, call_id: str, roots: list[str]) -> None:
        self._worktrees[call_id] = roots
        if len(self._worktrees) > _MOST_EVENTS:
            del self._worktrees[next(iter(self._worktrees))]

    def take_worktrees(self, call_id: str) -> list[str]:
        return self._worktrees.pop(call_id, [])

    def note_followed(self, call_id: str) -> None:
        self._followed = [*self._followed[-_MOST_EVENTS:], call_id]

    def is_followed(self, call_id: str) -> bool:
        return call_id in self._followed

    def may_hear(self, subject: str) -> bool:
        return self._heard.get(subject, 0) < _MOST_HEARINGS

    def note_heard(self, subject: str) -> None:
        self._heard[subject] = self._heard.get(subject, 0) + 1

    def lines_told(self, key: str) -> list[str]:
        return self._told.get(key, [])

    def note_told(self, key: str, line: str) -> None:
        self._told.setdefault(key, []).append(line)

    def move_told(self, old_key: str, new_key: str) -> None:
        if old_key in self._told:
            self._told.setdefault(new_key, []).extend(self._told.pop(old_key))

    def may_continue_for(self, memory: str, times: int = _MOST_HEARINGS) -> bool:
        """Counts a continuation of this turn for a check, if one is left."""
        self.note_told(memory, "")
        return len(self.lines_told(memory)) <= times

    def note_pause(self, identity: str) -> None:
        self._paused[identity] = (self._turn, "")

    def claim_retry(self, identity: str, call_id: str) -> bool:
        """Whether this call repeats one that was paused."""
        if identity in self._paused:
            self._paused[identity] = (self._paused[identity][0], call_id)
        return identity in self._paused

    def note_asked(self, call_id: str, memories: list[str]) -> None:
        self._asked, self._asked_for = call_id, memories

    def asked_for(self, call_id: str) -> list[str]:
        """The memories against which the person was asked to let this call through."""
        return self._asked_for if call_id == self._asked else []

    def was_warned_of(self, call_id: str) -> bool:
        """Whether the call ran after a pause or a question."""
        return call_id == self._asked or any(call_id == retry for _, retry in self._paused.values())

    def start_turn(self) -> None:
        """A pause holds for its own turn and the next, since the person may answer "go ahead"."""
        self._paused = {identity: each for identity, each in self._paused.items() if each[0] == self._turn}
        self._pauses = {key: is_judged for key, is_judged in self._pauses.items() if key[1] == self._turn}
        self._turn += 1

    @property
    def has_pauses(self) -> bool:
        return bool(self._pauses)

    def open_pause(self, memory: str) -> None:
        self._pauses.setdefault((memory, self._turn), False)

    def take_unjudged_pauses(self) -> list[str]:
        """They count as heeded, until a violating call goes through."""
        memories = [memory for (memory, _), is_judged in self._pauses.items() if not is_judged]
        self._pauses = dict.fromkeys(self._pauses, True)
        return memories

    def close_pauses(self, memory: str) -> int | None:
        """How many of them had been counted as heeded; None if it has none."""
        closed = [self._pauses.pop(key) for key in list(self._pauses) if key[0] == memory]
        return sum(closed) if closed else None

    @property
    def open_reports(self) -> dict[tuple[str, str], bool]:
        return dict(self._open_reports)

    def open_report(self, memory: str, path: str) -> None:
        self._open_reports.setdefault((memory, path), False)

    def note_waived(self, memory: str, path: str) -> None:
        if (memory, path) in self._open_reports:
            self._open_reports[memory, path] = True

    def is_first_to_see(self, event: str, registration: str) -> bool:
        """Each registration counts how often it has had this very event, and whichever is ahead is first."""
        last_seen, counts = self._events.pop(event, (0.0, {}))
        if time.time() - last_seen >= _SECONDS_APART:
            counts = {}
        self._events[event] = (time.time(), counts)
        if len(self._events) > _MOST_EVENTS:
            del self._events[next(iter(self._events))]
        lead = max(counts.values(), default=0)
        # One that is more than a step behind was not running then.
        counts[registration] = max(counts.get(registration, 0) + 1, lead)
        return counts[registration] > lead
