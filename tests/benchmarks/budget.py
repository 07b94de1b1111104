"""The budget: with 1,000 memories, each event of a read or a plain command costs less than starting Node."""

import json
import random
import statistics
from functools import partial

from tests.benchmarks.events import call, cost, through_stdin, warm
from tests.benchmarks.installs import Install, program_of
from tests.benchmarks.measuring import baselines, interleaved, table
from tests.benchmarks.stores import project
from tests.support.sandbox import DD_HOOKS, lint_first

COMMANDS = {
    "git status": "git status --short",
    "sed": "sed -n '1,80p' src/area0/module1.py",
    "grep": "grep -rn 'open' src | head -20",
    "git commit": "git commit -m 'fix: round the totals'",
}
REPLY = "I changed how the totals are rounded, and have not run anything yet. " * 10


def checks_of_every_form(n):
    def examples(violates, passes):
        return {"examples": {"violates": violates, "passes": passes}}

    steps = [{"skill": f"review{n}"}, {"agent": f"reviewer{n}"}, {"tool": f"mcp__browser{n}__*"}]
    checks = [
        lint_first(if_changed=[f"src/area{n}/**"], unless_ran=[f"make lint{n}"]),
        {"if_touched": [f"gen{n}/**"]},
        {"if_changed": [f"web{n}/**"], "unless_ran": steps, "before": ["gh pr create"]},
        {"if_changed": [f"api{n}/**"], "unless_ran": ["pytest"], "before": [{"reply": f"suite{n} passes"}]},
        {"if_ran": [f"pack{n} install"], "unless_ran": [f"pack{n} audit"]},
        {"before": [{"edit": f"ui{n}/**"}], "unless_ran": [{"read": f"docs/style{n}.md"}]},
        {"on": ["run"], "if_command": r"\bgit (commit|push)\b", "branches": [f"release{n}/*"]}
        | examples("git push", "git status"),
        {"on": ["commit"], "unless_content": rf"^(feat|fix|kind{n}): "} | examples("stuff", "fix: stuff"),
        {"on": ["reply"], "if_content": f"(?i)known failure {n}"} | examples(f"Known failure {n}", "Done"),
        {"if_touched": [f"vendor{n}/**"], "enforce": "watch"},
        {"on": ["read"], "if_touched": [f"secrets{n}/**"], "enforce": "deny"},
        {"on": ["read"], "if_touched": [f"~/.keys{n}/**"]},
    ]
    return [{"say": "Do not.", **check} for check in checks]


def store_with_every_form(folder):
    checks = [check for number in range(10) for check in checks_of_every_form(number)]
    box = project(folder, 1000 - len(checks))
    for number, check in enumerate(checks):
        box.remember(f"c{number}", triggers=[], check=check)
    box.commit()
    return box


def budget(folder, options):
    if options.commands:
        _real_commands(folder, options)
        return
    stores = {
        "patterns": project(folder / "plain", 1000),
        "every form": store_with_every_form(folder / "forms"),
    }
    _must_enforce(stores["every form"])
    cases = baselines(stores["patterns"])
    for name, box in stores.items():
        warm(box)
        cases[f"{name}: a Read that delivers"] = partial(_read, box)
        for label, command in COMMANDS.items():
            cases[f"{name}: before {label}"] = partial(_command, box, "PreToolUse", command)
            cases[f"{name}: after {label}"] = partial(_command, box, "PostToolUse", command)
        cases[f"{name}: a Stop with a reply"] = partial(_stop, box)
    times = interleaved(cases, options.rounds)
    table("The budget", times)
    medians = {name: statistics.median(values) for name, values in times.items()}
    # A commit's hooks may write anywhere, so git looks at the tree around it. It is no plain command.
    for what, of_commit in (("a read, a plain command or a Stop", False), ("a commit", True)):
        events = [name for name in medians if ": " in name and name.endswith("git commit") == of_commit]
        share = max(medians[name] for name in events) / medians["node -e 0"]
        print(f"The dearest event of {what} costs {share:.0%} of `node -e 0`.")


def _real_commands(folder, options):
    """The event before each of a seeded sample of the commands, one a round, in each install."""
    commands = [json.loads(line)["command"] for line in options.commands]
    random.Random(0).shuffle(commands)
    box = project(folder / "plain", 1000)
    programs = {"this one": DD_HOOKS} | {other: program_of(other) for other in options.beside}
    cases = baselines(box)
    for number, (name, program) in enumerate(programs.items()):
        install = Install(program, box, folder / f"install{number}")
        start = box.agent("a").payload("SessionStart", source="startup")
        while "still being compiled" in str(install.send(start)):
            pass
        cases[name] = partial(_before_command, box, install, commands)
    table("Before a real command, 1,000 memories", interleaved(cases, options.rounds))


def _before_command(box, install, commands, number):
    payload = call(box, "Bash", session="a", command=commands[number % len(commands)])
    return cost(install.send, payload)


def _must_enforce(box):
    """So that checks which were left out cannot seem cheap."""
    warm(box)
    agent = box.agent("violator")
    assert agent.intend("git commit -m stuff").decision == "deny"
    assert agent.intend("cat ~/.keys9/one").decision == "ask"
    assert "[CHECK]" in str(agent.send("Stop", last_assistant_message="Known failure 9.").answers)
    with box.store().index() as index:
        assert not index.header["problems"], index.header["problems"]


def _stop(box, _number):
    return cost(through_stdin(box), box.agent("a").payload("Stop", last_assistant_message=REPLY), "")


def _read(box, number):
    send, session = through_stdin(box), f"reader{number}"
    send(call(box, "Read", session=session, file_path="README.md"))
    return cost(send, call(box, "Read", session=session, file_path="src/area1/module0.py"), "Body<m1>")


def _command(box, event, command, _number):
    payload = call(box, "Bash", event, "a", command=command)
    if event == "PostToolUse":
        payload["tool_response"] = {"stdout": "src/area0/module1.py:1:def open():\n" * 20}
    return cost(through_stdin(box), payload)
