"""Timing things side by side."""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

BARE = [sys.executable, "-I", "-S", "-c", "pass"]
NODE = ["node", "-e", "0"]
BASELINES = {"python -I -S -c pass": BARE, **({"node -e 0": NODE} if shutil.which("node") else {})}
# A child's peak starts from its parent's size, so a bare interpreter is the parent.
_PEAK = (
    "import os, sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"
)


_servers = set()


@contextmanager
def counted(pid):
    """A process that stays, whose CPU time counts meanwhile."""
    _servers.add(pid)
    try:
        yield
    finally:
        _servers.remove(pid)


def cpu_of_children():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime + sum(map(_cpu_of_server, _servers))


def _cpu_of_server(pid):
    """On Linux. That of its own children comes in whole ticks, which evens out in a mean."""
    own = time.clock_gettime(~pid << 3 | 2)  # what clock_getcpuclockid gives
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return own + (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


clock = time.perf_counter


def timed_answer(action):
    start = clock()
    answer = action()
    return (clock() - start) * 1000, answer


def timed(action):
    return timed_answer(action)[0]


def process(argv, box, stdin=b"", **env):
    return subprocess.run(
        argv, input=stdin, cwd=box.root, env=box.env | env, stdout=subprocess.PIPE, check=True
    ).stdout


def peak_megabytes(argv, box, stdin=b""):
    return int(process([*BARE[:-1], _PEAK, *argv], box, stdin).split()[-1]) / 1024


def interleaved(cases, rounds):
    """Each case takes the round's number and gives milliseconds. Every round runs every case."""
    times = {name: [] for name in cases}
    for number in range(-2, rounds):
        for name, case in cases.items():
            times[name] += [case(number)] * (number >= 0)
    return times


def baselines(box):
    return {name: lambda _, argv=argv: timed(lambda: process(argv, box)) for name, argv in BASELINES.items()}


def table(title, times):
    unit = statistics.median(times.get("python -I -S -c pass", [0]))
    print(f"\n{title}\n{'':52}{'median':>10}{'p95':>10}" + f"{'multiple':>10}" * bool(unit))
    for name, values in times.items():
        median, p95 = statistics.median(values), sorted(values)[int(len(values) * 0.95)]
        print(f"{name:52}{median:7.1f} ms{p95:7.1f} ms" + (f"{median / unit:10.2f}" if unit else ""))
