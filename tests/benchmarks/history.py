"""Reading history, at its own size and at ten times that, and trying a draft on it."""

import json
import random
import re

from tests.benchmarks.measuring import interleaved, peak_megabytes, process, table, timed, timed_answer
from tests.benchmarks.stores import prose
from tests.history.writing import Claude
from tests.support.sandbox import DD_HOOKS, Sandbox, lint_first

_CHECK = lint_first(unless_ran=["mise run lint", "golangci-lint run"])
_DRAFT = {"title": "Lint first", "body": "CI fails otherwise.", "not_derivable": "A habit.", "check": _CHECK}
_UUID_START = re.compile(rb'(?<=")[\da-f]{2}(?=[\da-f]{6}-[\da-f]{4}-)')


def history(folder, options):
    box = Sandbox(folder)
    originals = sorted(options.transcripts.glob("*.jsonl")) if options.transcripts else _generated(box)
    for copy in range(10):
        for file in originals:
            _copy(file, copy, folder / "tenfold")
    for file in originals:
        _copy(file, 0, folder / "once")

    print(f"\n{len(originals)} transcripts, {sum(file.stat().st_size for file in originals) / 1e6:.0f} MB")
    ref = box.json("history", "search", ".", "--from", min((folder / "once").iterdir()))[0]["ref"]
    _read(box, "the first read", folder / "once", ref)
    _trials(box, folder / "once", options)
    box.sh(f"rm -r '{box.state}'")
    _read(box, "the first read of ten times as much", folder / "tenfold", ref)
    _read(box, "that again", folder / "tenfold", ref)
    _copy(
        sorted(originals, key=lambda file: file.stat().st_size)[len(originals) // 2], 10, folder / "tenfold"
    )
    _read(box, "with one more of the median size", folder / "tenfold", ref)
    print(f"the cache: {sum(file.stat().st_size for file in box.state.rglob('history.db*')) / 1e6:.0f} MB")


def _copy(file, number, folder):
    """With ids of its own, or it would count as a fork."""
    folder.mkdir(exist_ok=True)
    (folder / f"{number}-{file.name}").write_bytes(_UUID_START.sub(b"%02x" % number, file.read_bytes()))


def _read(box, name, transcripts, ref):
    """`show` looks at one conversation only, so what is timed is the reading."""
    argv = [DD_HOOKS, "history", "show", ref, "--from", str(transcripts)]
    milliseconds, peak = timed_answer(lambda: peak_megabytes(argv, box))
    print(f"{name:52}{milliseconds / 1000:7.2f} s{peak:7.0f} MB")


def _trials(box, transcripts, options):
    draft = str(box.write("../draft.json", json.dumps(_DRAFT)))
    box.cli("add", draft)
    commands = {"replay --draft": [DD_HOOKS, "replay", "--draft", draft]}
    commands |= {f"replay of {venv}": [f"{venv}/bin/dd-hooks", "replay"] for venv in options.beside}
    cases = {
        name: lambda _, argv=argv: timed(lambda: process([*argv, str(transcripts)], box))
        for name, argv in commands.items()
    }
    table("An obligation, once the history has been read", interleaved(cases, min(options.rounds, 3)))


def _generated(box):
    chance, files = random.Random(0), []
    for _ in range(48):
        claude = Claude(box)
        for number in range(20):
            claude.says(prose(chance, 30)).runs(f"grep -rn Sync{number} . | head", prose(chance, 400))
            claude.writes(f"part{number % 7}.go", prose(chance, 600)).runs("go test ./... | tail", "ok")
            claude.runs(chance.choice(["git push", "mise run lint", *["git status"] * 8])).replies()
        files.append(claude.save())
    return files
