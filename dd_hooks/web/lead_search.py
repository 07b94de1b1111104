"""Looking for leads in the background, since a long history takes a while."""

import os
import threading
from pathlib import Path

from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.native import digest
from dd_hooks.history.reading import read_history
from dd_hooks.history.sources import Sources
from dd_hooks.memory.store import Store
from dd_hooks.state.project import Project
from dd_hooks.suggest.choosing import suggest
from dd_hooks.suggest.lead import Lead


def version_of(lead: Lead) -> str:
    return digest(repr(lead.draft))


class LeadSearch:
    def __init__(self, project: Project, transcripts: str = "") -> None:
        """Starts it. Without `transcripts`, a file or a folder, it reads the project's own."""
        self.transcripts, self.conversations, self.skipped = transcripts, 0, 0
        self.leads: list[Lead] = []
        self.problem = ""
        self._thread = threading.Thread(target=self._search, args=(Store(project),), daemon=True)
        self._thread.start()

    def is_done_within(self, seconds: float) -> bool:
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def lead(self, version: str) -> Lead | None:
        return next((lead for lead in self.leads if version_of(lead) == version), None)

    def _search(self, store: Store) -> None:
        try:
            given = [Path(store.root, os.path.expanduser(self.transcripts))] if self.transcripts else []
            if not all(map(os.path.exists, given)):
                raise Invalid(
                    f"{self.transcripts} does not exist; name a .jsonl file or a folder, or nothing"
                )
            with read_history(store.project, Sources(tuple(given)), os.environ) as history:
                self.conversations, self.skipped = len(history.conversations), history.skipped_lines
                self.leads = suggest(store, history, os.environ)
        except (Invalid, OSError) as error:
            self.problem = str(error)
        except Exception as error:
            self.problem = f"The search failed with {error!r}. The terminal has the details."
            raise
