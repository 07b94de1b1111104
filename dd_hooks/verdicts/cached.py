"""Verdicts that need not be reached again.

A verdict depends on the check, the conversation, our code, and those of today's files that stood in for
missing ones. The cache of history sees to the conversation and the code, and this module to the rest.
"""

import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from dd_hooks.checks.form import forms_of
from dd_hooks.checks.searching.patterns import Undecided
from dd_hooks.engine.native import digest
from dd_hooks.history.reading import History
from dd_hooks.history.records import Conversation
from dd_hooks.simulate.stand_ins import Shareable, TodaysFiles
from dd_hooks.state.branches import remote_repositories
from dd_hooks.state.project import Project
from dd_hooks.verdicts.rules import JudgedRule
from dd_hooks.verdicts.verdict import Occasion, Verdict
from dd_hooks.verdicts.walk import WalkResult


@dataclass
class Judgement:
    """What the rules make of one conversation."""

    conversation: Conversation
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # by memory
    active_at: list[str] = field(default_factory=list)  # the times of the first and last event of each day


class CachedVerdicts:
    def __init__(
        self, project: Project, history: History, rules: Sequence[JudgedRule], shareable: Shareable
    ) -> None:
        self._history = history
        self._today = TodaysFiles(shareable)
        # They decide whether `gh -R` names this repository.
        remotes = repr(sorted(remote_repositories(project.checkout)) if project.checkout else [])
        self._keys = {rule.id: _key_of(rule, project, remotes) for rule in rules}

    def recall(self, conversation: Conversation) -> Judgement:
        """It has a verdict only for those rules whose cached one still holds."""
        judgement = Judgement(conversation)
        for stored in map(json.loads, self._history.kept_walks(conversation)):
            wanted = {
                memory: key
                for memory, key in self._keys.items()
                if key in stored["verdicts"] and memory not in judgement.verdicts
            }
            if not (wanted and self._still_hold(stored["stand_ins"])):
                continue
            judgement.active_at = stored["active_at"]
            for memory, key in wanted.items():
                occasions, is_undecided = stored["verdicts"][key]
                judgement.verdicts[memory] = Verdict([Occasion(*each) for each in occasions], is_undecided)
        return judgement

    def add(self, conversation: Conversation, walked: WalkResult) -> None:
        lasting = walked.verdicts.keys() - walked.ran_out_of_time
        if not lasting:
            return
        stored = {
            "verdicts": {self._keys[memory]: walked.verdicts[memory] for memory in lasting},
            "stand_ins": list(walked.stand_ins.items()),
            "active_at": walked.active_at,
        }
        self._history.keep_walk(conversation, json.dumps(stored))

    def _still_hold(self, answers: list[Any]) -> bool:
        return all(self._today.answer(tuple(question)) == answer for question, answer in answers)


def _key_of(rule: JudgedRule, project: Project, remotes: str) -> str:
    """A draft and the memory that it becomes have the same key."""
    check = rule.loaded.memory.check
    examples = check.examples if check else None  # which settle how a pattern is applied
    try:
        files = [form.files_of_today(project) for form in forms_of(rule.check)]
    except Undecided:  # there are too many to tell, so no cached verdict is trusted
        return secrets.token_hex()
    return digest(rule.wording, repr(examples), str(rule.check["is_for_all_projects"]), remotes, *files)
