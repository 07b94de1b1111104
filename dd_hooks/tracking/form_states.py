"""Keeping the state of each form that has one, and passing events on to them all."""

from __future__ import annotations

import os

from dd_hooks.engine.modules import imported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from dd_hooks.checks.form_state import FormState, Surroundings
    from dd_hooks.state.lock import Lock

_FILE, _LATEST = "forms", "latest-session"


class FormStates:
    """`with` gives the states of the named forms. What cannot be stored is the agent's `failure`."""

    def __init__(self, around: Surroundings, forms: Iterable[str]) -> None:
        self._around, self._forms = around, list(forms)
        self._session = around.agent.folder.parent
        self._lock: Lock | None = None

    def __enter__(self) -> list[FormState]:
        if not self._forms:
            return []
        try:
            self._lock = self._session.lock(f"{_FILE}.lock", 5)
        except OSError as error:
            self._around.agent.failure = error
        self._stored: dict[str, Any] = self._session.load(_FILE) or {}
        self._as_loaded = repr(self._stored)
        return self._states(self._stored)

    def _states(self, stored: dict[str, Any]) -> list[FormState]:
        return [
            imported(f"dd_hooks.checks.forms.{name}.state").STATE(self._around, stored.setdefault(name, {}))
            for name in self._forms
        ]

    def note_latest_session(self) -> None:
        """Not every host says which session a cleared one follows, so it is the last that was heard from."""
        if self._forms:
            try:
                self._around.project.state.save(_LATEST, os.path.basename(self._session.path))
            except OSError as error:
                self._around.agent.failure = error

    def hand_over(self, states: list[FormState]) -> None:
        """After `/clear`, from the session that was cleared."""
        latest = self._around.project.state.load(_LATEST)
        former = ((self._session.parent / latest).load(_FILE) if latest else None) or {}
        for name, state in zip(self._forms, states, strict=True):
            state.after_clear(former.get(name, {}))

    def __exit__(self, *_: object) -> None:
        if self._lock is None:
            return
        try:
            if repr(self._stored) != self._as_loaded:
                self._session.save(_FILE, self._stored)
        except OSError as error:
            self._around.agent.failure = error
        finally:
            self._lock.release()
