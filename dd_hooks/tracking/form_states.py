"""Keeping the state of each form that has one, and passing events on to them all."""

from __future__ import annotations

from dd_hooks.engine.modules import imported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from dd_hooks.checks.form_state import FormState, Surroundings
    from dd_hooks.state.lock import Lock

_FILE = "forms"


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
        return [
            imported(f"dd_hooks.checks.forms.{name}.state").STATE(
                self._around, self._stored.setdefault(name, {})
            )
            for name in self._forms
        ]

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
