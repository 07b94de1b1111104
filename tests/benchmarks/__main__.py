"""python -m tests.benchmarks [NAME ...]"""

import argparse
import tempfile
from pathlib import Path

from tests.benchmarks.commands import artifacts, health, ui
from tests.benchmarks.events import client, endurance, events, forms, packages, rebuilds, repositories

BENCHMARKS = {
    each.__name__: each
    for each in (events, forms, packages, client, rebuilds, repositories, endurance, health, artifacts, ui)
}

parser = argparse.ArgumentParser()
parser.add_argument("names", nargs="*", help=f"of {', '.join(BENCHMARKS)}; all by default")
parser.add_argument("--rounds", type=int, default=100)
parser.add_argument(
    "--commands", type=argparse.FileType(), help='JSON lines with a "command"; parsed, never run'
)
options = parser.parse_args()
for name in options.names or BENCHMARKS:
    with tempfile.TemporaryDirectory() as scratch:
        BENCHMARKS[name](Path(scratch), options)
