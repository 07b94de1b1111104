"""What one event costs."""

import itertools
import json
import shutil
import time
from contextlib import ExitStack
from functools import partial

from tests.benchmarks.measuring import (
    baselines,
    interleaved,
    peak_megabytes,
    process,
    table,
    timed,
    timed_answer,
)
from tests.benchmarks.resident import Resident
from tests.benchmarks.stores import project
from tests.client.claude import Claude, tool
from tests.support.sandbox import cached_hook_command, lint_first, no_print, on

COMMANDS = [
    "sed -n '1,80p' src/area0/module1.py",
    "grep -rn 'open' src | head -20",
    "make test 2>&1 | tail -5",
]
_sessions = itertools.count()


def call(box, tool, event="PreToolUse", session=None, **arguments):
    return box.agent(session or f"s{next(_sessions)}").payload(event, tool_name=tool, tool_input=arguments)


def through_stdin(box, **env):
    return lambda payload: json.loads(
        process(cached_hook_command("claude"), box, json.dumps(payload).encode(), **env) or "{}"
    )


def cost(send, payload, expected=None):
    """Milliseconds for an event, whose answer is checked so that a broken hook cannot look fast."""
    milliseconds, answer = timed_answer(lambda: send(payload))
    said = json.dumps(answer)
    assert "systemMessage" not in said, said
    assert expected is None or (expected in said if expected else said == "{}"), said
    return milliseconds


def edit_with_check(box, send, _number):
    """The dearer of the call's two events."""
    path, session = "src/area0/module0.py", f"s{next(_sessions)}"
    original = box.read(path)
    arguments = {"file_path": path, "old_string": "return", "new_string": "pprint(1); return"}
    send(call(box, "Read", session=session, file_path=path))
    before = cost(send, call(box, "Edit", session=session, **arguments), "")
    box.write(path, original.replace("return", "pprint(1); return", 1))
    after = cost(send, call(box, "Edit", "PostToolUse", session, **arguments), "")
    box.write(path, original)
    return max(before, after)


def event_cases(box, send, commands, entry):
    def delivering_read(_):
        session = f"s{next(_sessions)}"
        send(call(box, "Read", session=session, file_path="README.md"))
        return cost(send, call(box, "Read", session=session, file_path="src/area1/module0.py"), "Body<m1>")

    return {
        f"{entry}: nothing matches": lambda _: cost(
            send, call(box, "Read", session="a", file_path="README.md"), ""
        ),
        f"{entry}: a Read that delivers": delivering_read,
        f"{entry}: a shell command": lambda n: cost(
            send, call(box, "Bash", session=entry, command=commands[n % len(commands)])
        ),
        f"{entry}: an edit with a check": lambda n: edit_with_check(box, send, n),
    }


def warm(box):
    time.sleep(0.1)
    while "still being compiled" in box.agent(f"s{next(_sessions)}").prompt().person:
        pass


def events(folder, options):
    commands = [json.loads(line)["command"] for line in options.commands] if options.commands else COMMANDS
    for count in (1000, 10_000):
        box = project(folder / str(count), count)
        warm(box)
        with Resident(box) as server:
            cases = baselines(box)
            # Like "resident: nothing matches", it follows other processes and so finds the CPU's caches cold.
            cases["resident: a call that does nothing"] = lambda _, server=server: timed(
                lambda: server.call("none", {})
            )
            cases |= event_cases(box, through_stdin(box), commands, "stdin")
            cases |= event_cases(box, server.send, commands, "resident")
            table(f"{count:,} memories", interleaved(cases, options.rounds))
        payload = json.dumps(call(box, "Read", file_path="src/area1/module0.py")).encode()
        print(f"peak of a Read: {peak_megabytes(cached_hook_command('claude'), box, payload):.0f} MB")


def endurance(folder, _options):
    """One agent, a new file on every event, and now and then a memory."""
    box = project(folder, 1000)
    warm(box)
    with Resident(box) as server:
        times = []
        for number in range(100_000):
            times.append(
                cost(
                    server.send,
                    call(box, "Read", session="a", file_path=f"src/area{number // 7}/{number}.py"),
                )
            )
            if number + 1 in (1000, 10_000, 100_000):
                print(f"the server after {number + 1:,} events: {server.megabytes():.0f} MB")
    table(
        "One agent's events",
        {f"events {at:,} to {at + 200:,}": times[at : at + 200] for at in (10, 5000, 99_000)},
    )


def client(folder, _options):
    """The time between two requests to the model, in the real Claude Code."""
    boxes = {"no hook": None, "command hooks": [], "resident hooks": ["--resident"]}
    with ExitStack() as stack:
        cases = {}
        for name, flags in boxes.items():
            box = project(folder / name, 1000)
            if flags is not None:
                box.cli("init", *flags)
            warm(box)
            claude = stack.enter_context(Claude(box))
            cases[f"{name}: Read"] = partial(
                _per_call, claude, tool("Read", file_path=str(box.root / "src/area1/module1.py"))
            )
            cases[f"{name}: Bash, Pre and Post"] = partial(
                _per_call, claude, tool("Bash", command="ls src | head -1")
            )
        table("A tool call as the client sees it", interleaved(cases, 12))


def _per_call(claude, step, _number):
    moments = []
    claude.turn("/clear")
    claude.turn("Go.", *[lambda _: moments.append(time.perf_counter()) or step] * 6)
    return (moments[-1] - moments[1]) * 1000 / 4


def rebuilds(folder, _options):
    for count in (1000, 2000):
        box = project(folder / str(count), count)

        def read(expected, box=box):
            return cost(through_stdin(box), call(box, "Read", file_path="new.txt"), expected)

        def cold(_, box=box):
            shutil.rmtree(box.state, ignore_errors=True)
            return read(None)

        def one_changed(number, box=box):
            box.remember("new", on("read", "new.txt"), title=f"Version {number}").rename(box.root / "moving")
            (box.root / "moving").rename(box.root / ".dd/memories/new.json")
            return read(f"Version {number}")

        cases = baselines(box) | {"a cold build": cold, "the event after one memory changes": one_changed}
        table(f"Rebuilding, {count:,} memories", interleaved(cases, 9))


def forms(folder, options):
    """50 obligations, 50 protected paths and a syntax check among 1,000 memories, and a store with none."""
    plain, box = project(folder / "plain", 1000), project(folder / "forms", 899)
    for n in range(50):
        box.remember(
            f"o{n}",
            triggers=[],
            check=lint_first(if_changed=[f"src/area{n}/**"], unless_ran=[f"make lint{n}"]),
        )
        box.remember(f"p{n}", triggers=[], check={"if_touched": [f"gen{n}/**"], "say": "Generated."})
    box.remember(
        "m0", check=no_print(if_content=None, if_syntax="print($A)", paths=["src/area0/*.py"], when="edit")
    )
    cases = baselines(box)
    for name, each in (("without the forms", plain), ("with them", box)):
        warm(each)
        cases |= event_cases(each, through_stdin(each), COMMANDS, name)
    table("The forms of check", interleaved(cases, options.rounds))


def packages(folder, options):
    """The same 1,000 memories in one store, and spread over 100 packages."""
    one, many = project(folder / "one", 1000), project(folder / "many", 1000)
    many.configure(guard="checks", packages=["packages/*"])
    for n in range(1000):
        store = many.root / f"packages/p{n % 100}/.dd/memories"
        store.mkdir(parents=True, exist_ok=True)
        (many.root / f".dd/memories/m{n}.json").rename(store / f"m{n}.json")
    many.commit({"packages/p1/src/area1/module0.py": ""})

    def read(box, path, started_in, _number):
        send, session = (
            through_stdin(box, CLAUDE_PROJECT_DIR=str(box.root / started_in)),
            f"s{next(_sessions)}",
        )
        send(call(box, "Read", session=session, file_path="README.md"))
        return cost(send, call(box, "Read", session=session, file_path=path), "Body<m1>")

    warm(one)
    warm(many)
    in_package = "packages/p1/src/area1/module0.py"
    cases = baselines(one) | {
        "one store": partial(read, one, "src/area1/module0.py", "."),
        "100 packages": partial(read, many, in_package, "."),
        "100 packages, started in one of them": partial(read, many, in_package, "packages/p1"),
    }
    table("A Read that delivers", interleaved(cases, options.rounds))
