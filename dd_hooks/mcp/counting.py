"""While a server runs, the audit's counts are kept current."""

import threading
import time
from contextlib import suppress

from dd_hooks.audit.daily import count_if_due
from dd_hooks.engine.errors import Invalid
from dd_hooks.mcp.tool import current_store

_SECONDS_AT_FIRST = 3  # a server that is only asked for its tools must not use up the day's count
_SECONDS_BETWEEN_LOOKS = 3600


def start_counting() -> None:
    threading.Thread(target=_count_when_due, daemon=True).start()


def _count_when_due() -> None:
    time.sleep(_SECONDS_AT_FIRST)
    while True:
        # There may be no project yet. Of a state folder that cannot be written, the hook tells the person.
        with suppress(Invalid, OSError):
            count_if_due(current_store())
        time.sleep(_SECONDS_BETWEEN_LOOKS)
