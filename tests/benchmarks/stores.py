"""Large, varied stores and repositories."""

import itertools
import random
from contextlib import contextmanager

from tests.benchmarks.measuring import counted
from tests.support.gits import monitor_running
from tests.support.sandbox import Sandbox, no_force, no_print, on

_WORDS = [f"word{rank}" for rank in range(1, 5001)]
_ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, 5001)))


def prose(chance, length):
    """Words as unevenly common as a language's."""
    return " ".join(chance.choices(_WORDS, cum_weights=_ZIPF, k=length))


def fill_store(box, count, with_checks=True):
    """Six in ten fire on paths, the others on symbols, commands or words; one in twenty has a check."""
    chance = random.Random(0)
    for n in range(count):
        trigger = [
            on("read edit", f"src/area{n}/**"),
            on("read edit write", f"src/area{n}/**/*.py"),
            on("read", f"src/area{n}/module0.py"),
            on("edit write", f"src/area{n}/*.py", symbols=[f"open_{n}"]),
            on("search read", f"src/area{n}/*/api/**"),
            on("read", f"**/settings{n}.{{yml,toml}}"),
            on("edit write", symbols=[f"Widget{n}"]),
            on("run", commands=[f"tool{n} deploy --force"]),
            on("prompt", keywords=[f"topic{n} cache"]),
            on("prompt search", keywords=[f"feature{n}"], **{"not": ["dry run"]}),
        ][n % 10]
        check = no_print(paths=[f"src/area{n}/**"], when="edit") if n % 40 == 0 else None
        if n % 40 == 7:
            examples = {"violates": f"tool{n} wipe", "passes": "ls"}
            check = no_force(if_command=f"tool{n} .*wipe", examples=examples) if n > 7 else no_force()
        fields = {"check": check} if check and with_checks else {}
        box.remember(f"m{n}", trigger, body=f"Body<m{n}> {prose(chance, 60)}", **fields)


def add_modules(box, count):
    for n in range(count):
        box.write(f"src/area{n // 50}/module{n % 50}.py", f"def open_{n}():\n    return Widget{n}\n" * 20)


def project(folder, memories, files=100):
    box = Sandbox(folder)
    box.configure(guard="checks")
    fill_store(box, memories)
    add_modules(box, files)
    box.sh("git config gc.auto 0")
    box.commit()
    return box


@contextmanager
def monitored(box):
    """Git's file monitor is on, and what it costs is counted."""
    with monitor_running(box) as monitor, counted(monitor.pid):
        box.sh("git config core.fsmonitor true")
        yield
