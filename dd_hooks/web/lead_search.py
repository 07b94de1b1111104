"""Looking for leads in the background, since a long history takes a while."""

import os
from pathlib import Path

from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.native import digest
from dd_hooks.history.reading import read_history
from dd_hooks.history.sources import Sources
from dd_hooks.memory.store import Store
from dd_hooks.state.project import Project
from dd_hooks.suggest.choosing import suggest
from dd_hooks.suggest.lead import Lead
from dd_hooks.web.history_work import BackgroundJob


def version_of(lead: Lead) -> str:
    return digest(repr(lead.draft))


class LeadSearch:
    def __init__(self, project: Project, transcripts: str = "") -> None:
        """Starts it. Without `transcripts`, a file or a folder, it reads the project's own."""
        self.transcripts, self.conversations, self.skipped = transcripts, 0, 0
        self.leads: list[Lead] = []
        self.job = BackgroundJob(lambda _: self._search(Store(project)))

    def lead(self, version: str) -> Lead | None:
        return next((lead for lead in self.leads if version_of(lead) == version), None)

    def _search(self, store: Store) -> None:
        given = [Path(store.root, os.path.expanduser(self.transcripts))] if self.transcripts else []
        if not all(map(os.path.exists, given)):
            raise Invalid(f"{self.transcripts} does not exist; name a .jsonl file or a folder, or nothing")
        with read_history(store.project, Sources(tuple(given)), os.environ) as history:
            self.conversations, self.skipped = len(history.conversations), history.skipped_lines
            self.leads = suggest(store, history, os.environ)
