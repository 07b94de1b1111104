"""Reading history in the background, since a first read takes a while."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from dd_hooks.audit.daily import tell_doctor
from dd_hooks.audit.keeping import rules_gone_live, take_counts
from dd_hooks.engine.errors import Invalid
from dd_hooks.history.reading import read_history
from dd_hooks.history.records import Progress, Record
from dd_hooks.history.sources import Sources
from dd_hooks.learn.moments import find_moments, likely_sources
from dd_hooks.learn.retrying import lacks_a_trial, store_trial, try_again
from dd_hooks.memory.excuses import excuses_of
from dd_hooks.memory.journal import Outcome
from dd_hooks.memory.learned import TrialCounts, tried_as
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.store import Store
from dd_hooks.state.git import GitError
from dd_hooks.state.project import Project

Result = TypeVar("Result")
_MOST_LOOKUPS = 20


class BackgroundJob(Generic[Result]):
    def __init__(self, work: Callable[[Progress], Result]) -> None:
        """Starts it."""
        self.result: Result | None = None
        self.started = time.time()
        self.problem, self.stage = "", ("Looking for conversations", 0, 0)
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    def is_done_within(self, seconds: float | None) -> bool:
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _progress(self, items: list[Any], label: str) -> Iterator[Any]:
        for done, item in enumerate(items):
            self.stage = (label, done, len(items))
            yield item

    def _run(self, work: Callable[[Progress], Result]) -> None:
        try:
            self.result = work(self._progress)
        except (Invalid, OSError, GitError) as error:
            self.problem = str(error)
        except Exception as error:
            self.problem = f"It failed with {error!r}. The terminal has the details."
            raise


class HistoryWork:
    def __init__(self, project: Project) -> None:
        self._project, self._lock = project, threading.Lock()
        self._lookups: dict[tuple[str, int, tuple[Path, ...]], BackgroundJob[list[Record]]] = {}
        self._cited: dict[str, BackgroundJob[dict[str, Record | None]]] = {}  # by ref
        self._trials: dict[tuple[str, ...], BackgroundJob[TrialCounts]] = {}  # by all that a trial depends on

    def around(
        self, ref: str, reach: int, given: tuple[Path, ...], seconds: float
    ) -> tuple[BackgroundJob[list[Record]], bool]:
        """With whether it has ended. One that has is not kept, since history grows."""
        key = (ref, reach, given)
        with self._lock:
            if key not in self._lookups:
                self._lookups[key] = BackgroundJob(partial(self._look_up, ref, reach, given))
            job = self._lookups[key]
        is_done = job.is_done_within(seconds)
        with self._lock:
            if is_done:
                self._lookups.pop(key, None)
            elif len(self._lookups) > _MOST_LOOKUPS:
                del self._lookups[next(iter(self._lookups))]
        return job, is_done

    def cited(self, refs: list[str], seconds: float) -> dict[str, Record | None]:
        """None for one that is not on this machine. Those that are still being looked for are left out.

        What was not found is looked for again next time, since its history may arrive.
        """
        with self._lock:
            new = [ref for ref in refs if ref not in self._cited]
            if new:
                job = BackgroundJob(lambda _: find_moments(self._project, new, os.environ))
                self._cited |= dict.fromkeys(new, job)
            jobs = {ref: self._cited[ref] for ref in refs}
        deadline = time.monotonic() + seconds
        found = {}
        for ref, job in jobs.items():
            if not job.is_done_within(max(0, deadline - time.monotonic())):
                continue
            if job.result:
                found[ref] = job.result[ref]
            if found.get(ref) is None:
                with self._lock:
                    self._cited.pop(ref, None)
        return found

    def take_counts(self, store: Store, outcomes: list[Outcome]) -> None:
        """Starts counting this person's past conversations for the rules that have just gone live."""
        rules = [memory for outcome in outcomes for memory in rules_gone_live(store, outcome)]
        if rules:
            BackgroundJob(partial(self._take_counts, rules))

    def trial(self, loaded: MemoryFile, seconds: float | None) -> TrialCounts | None:
        """Of a learned memory that has been edited since its stored one. None while it is still running."""
        key = (loaded.memory.id, tried_as(loaded.memory), *(each.ref for each in excuses_of(loaded.memory)))
        with self._lock:
            if key not in self._trials:
                self._trials[key] = BackgroundJob(
                    partial(try_again, Store(self._project), loaded, os.environ)
                )
        self._trials[key].is_done_within(seconds)
        return self._trials[key].result

    def store_trials(self, memory_ids: list[str]) -> None:
        """Start trying those of the memories that a decision has left without a trial."""
        BackgroundJob(lambda _: self._store_trials(memory_ids))

    def _store_trials(self, memory_ids: list[str]) -> None:
        store = Store(self._project)
        for summary in store.summaries():
            if summary["id"] not in memory_ids or not summary["is_learned"]:
                continue
            loaded = store.load(summary)
            trial = self.trial(loaded, None) if lacks_a_trial(loaded) else None
            if trial:
                try:
                    store_trial(store, loaded, trial)
                except (Invalid, OSError) as error:
                    tell_doctor(self._project, [f"The trial of {loaded.path} was not stored: {error}"])

    def _take_counts(self, rules: list[str], progress: Progress) -> None:
        try:
            problems = take_counts(Store(self._project), rules, os.environ, progress).problems
        except (Invalid, OSError, GitError) as error:
            problems = [f"Past conversations were not counted: {error}"]
        tell_doctor(self._project, problems)

    def _look_up(self, ref: str, reach: int, given: tuple[Path, ...], progress: Progress) -> list[Record]:
        """In the transcripts that were named for the audit, and then where `learn` may have found it."""
        named = Sources(tuple(filter(os.path.exists, given)))
        for sources in dict.fromkeys((named, *likely_sources(self._project))):
            with read_history(self._project, sources, os.environ, progress) as history:
                if records := history.around(ref, reach, reach):
                    return records
        return []
