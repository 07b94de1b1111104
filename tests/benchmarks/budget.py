"""The budget: with 1,000 memories, each event of a read or a plain command costs less than starting Node."""

import statistics
from functools import partial

from tests.benchmarks.events import call, cost, through_stdin, warm
from tests.benchmarks.measuring import baselines, interleaved, table
from tests.benchmarks.stores import project
from tests.support.sandbox import lint_first

PLAIN_COMMANDS = [
    "git status --short",
    "sed -n '1,80p' src/area0/module1.py",
    "grep -rn 'open' src | head -20",
]


def checks_of_every_form(number):
    return [
        lint_first(if_changed=[f"src/area{number}/**"], unless_ran=[f"make lint{number}"]),
        {"if_touched": [f"gen{number}/**"], "say": "Generated."},
    ]


def store_with_every_form(folder):
    checks = [check for number in range(10) for check in checks_of_every_form(number)]
    box = project(folder, 1000 - len(checks))
    for number, check in enumerate(checks):
        box.remember(f"c{number}", triggers=[], check=check)
    return box


def budget(folder, options):
    stores = {
        "patterns": project(folder / "plain", 1000),
        "every form": store_with_every_form(folder / "forms"),
    }
    cases = baselines(stores["patterns"])
    for name, box in stores.items():
        warm(box)
        cases[f"{name}: a Read that delivers"] = partial(_read, box)
        for command in PLAIN_COMMANDS:
            cases[f"{name}: before {command[:10]}"] = partial(_command, box, "PreToolUse", command)
            cases[f"{name}: after {command[:10]}"] = partial(_command, box, "PostToolUse", command)
    times = interleaved(cases, options.rounds)
    table("The budget", times)
    dearest = max(statistics.median(values) for name, values in times.items() if ": " in name)
    print(f"The dearest event costs {dearest / statistics.median(times['node -e 0']):.0%} of `node -e 0`.")


def _read(box, number):
    send, session = through_stdin(box), f"reader{number}"
    send(call(box, "Read", session=session, file_path="README.md"))
    return cost(send, call(box, "Read", session=session, file_path="src/area1/module0.py"), "Body<m1>")


def _command(box, event, command, _number):
    payload = call(box, "Bash", event, "a", command=command)
    if event == "PostToolUse":
        payload["tool_response"] = {"stdout": "src/area0/module1.py:1:def open():\n" * 20}
    return cost(through_stdin(box), payload)
