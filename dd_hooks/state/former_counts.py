"""Taking release 0.3's counts out of the state folder, which is pruned. See `audit/migration.py`."""

from __future__ import annotations

import os

from dd_hooks.state.folder import COUNTS, data_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.folder import Folder, Home

_FILE_NAME = "audit-counts"


def rescue_counts_of_0_3(home: Home) -> Folder:
    """Those of every project. The result is where they now lie, each named as its worktree's state is."""
    rescued = data_folder(home.env) / COUNTS / "from-0.3"
    for state in home.trees():
        content = state.read(_FILE_NAME)
        if content is not None:
            rescued.write(os.path.basename(state.path), content)
            state.remove(_FILE_NAME)
    return rescued
