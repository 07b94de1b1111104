"""Commands that really change the repository, by its size, with git's file monitor and without."""

from contextlib import ExitStack
from functools import partial

from tests.benchmarks.events import call, cost, through_stdin, warm
from tests.benchmarks.measuring import baselines, interleaved, table
from tests.benchmarks.stores import monitored, project
from tests.support.gits import RECENT_GIT, use_git

_SCRIPTS = {
    "changes nothing": "true",
    "changes a file": "echo '# more' >> src/area1/module1.py",
    "commits": "git commit -qam More",
}


def repositories(folder, options):
    boxes = {f"{files:,} files": project(folder / str(files), 1000, files) for files in (100, 50_000)}
    with ExitStack() as stack:
        if RECENT_GIT:
            boxes["the same with the monitor"] = project(folder / "monitored", 1000, 50_000)
            for box in boxes.values():
                use_git(box, RECENT_GIT)
            stack.enter_context(monitored(boxes["the same with the monitor"]))
        cases = baselines(boxes["100 files"])
        for name, box in boxes.items():
            warm(box)
            cases |= {f"{name}: {what}": partial(_around, box, script) for what, script in _SCRIPTS.items()}
        table("Both events of a command that may write anywhere", interleaved(cases, options.rounds // 4))


def _around(box, script, _number):
    send = through_stdin(box)
    before = cost(send, call(box, "Bash", "PreToolUse", "a", command="make"))
    box.sh(script)
    return before + cost(send, call(box, "Bash", "PostToolUse", "a", command="make"))
