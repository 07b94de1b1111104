"""Doing independent pieces of work on every core.

`multiprocessing` is not used, since the Python that it spawns imports from the current folder, which is
somebody's repository.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

from dd_hooks.history.forks import Fork
from dd_hooks.state.process import own_python

Request = TypeVar("Request")
Result = TypeVar("Result")
CORES = "DD_HOOKS_CORES"  # the variable that says how many to use, if not all
_MOST_PROCESSES = 8


@contextmanager
def in_parallel(
    work: Callable[[Request], Result], requests: Iterable[Request], *, processes: int
) -> Iterator[Iterator[Result]]:
    """Gives the results as they come. All must be picklable. With under two processes, this one works."""
    processes = min(processes, _usable_cores(), _MOST_PROCESSES)
    if processes < 2:
        yield map(partial(_without_litter, work), requests)
        return
    with ThreadPoolExecutor(processes) as threads, ExitStack() as running:
        workers = [running.enter_context(_Worker(work)) for _ in range(processes)]
        yield _results(workers, threads, requests)


def _without_litter(work: Callable[[Request], Result], request: Request) -> Result:
    """Work leaves cycles that hold whole files, and the collector counts objects, not their sizes."""
    result = work(request)
    gc.collect(1)
    return result


def _usable_cores() -> int:
    if os.environ.get(CORES, "").isdecimal():
        return int(os.environ[CORES])
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _results(idle: list["_Worker"], threads: ThreadPoolExecutor, requests: Iterable[Any]) -> Iterator[Any]:
    """The next request is made while the workers are busy, and no more than that are held."""
    busy: dict[Future[Any], _Worker] = {}
    for request in requests:
        if idle:
            worker = idle.pop()
            busy[threads.submit(worker.answer, request)] = worker
            continue
        finished = next(as_completed(busy))
        worker = busy.pop(finished)
        busy[threads.submit(worker.answer, request)] = worker
        yield finished.result()
    for finished in as_completed(busy):
        yield finished.result()


class _Worker:
    """A process that ends when its pipes close, and so never outlives this one for long."""

    def __init__(self, work: Callable[[Any], Any]) -> None:
        self._unsent = [work]
        self._process = _start()

    def answer(self, request: object) -> Any:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        try:
            for message in (*self._unsent, request):
                pickle.dump(message, stdin)
            self._unsent.clear()
            stdin.flush()
            result = pickle.load(stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise OSError(
                f"a process that shared the work ended with status {self._process.wait()}"
            ) from None
        if isinstance(result, Exception):
            raise result
        return result

    def __enter__(self) -> "_Worker":
        return self

    def __exit__(self, *error: Any) -> None:
        self._process.kill()
        with suppress(OSError):  # a request may be half sent
            self._process.__exit__(*error)


def _start() -> "subprocess.Popen[bytes] | Fork":
    """A fork has nothing to import, but is safe only on Linux, in a process that has one thread."""
    if sys.platform == "linux" and threading.active_count() == 1:
        return Fork(serve)
    return subprocess.Popen(
        own_python(__name__, serve.__name__),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,  # Ctrl-C is for this process to deal with
    )


def serve() -> None:
    """What a worker runs. The first message is the work, and each later one a request."""
    gc.set_threshold(100_000)  # or a fifth of the time goes in looking through objects that are still in use
    stdin = open(0, "rb")  # noqa: SIM115
    stdout = open(1, "wb")  # noqa: SIM115
    try:
        work = pickle.load(stdin)
        while True:
            pickle.dump(_result_or_error(work, pickle.load(stdin)), stdout)
            stdout.flush()
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        os._exit(0)  # an ordinary exit would flush the broken pipe again, and complain


def _result_or_error(work: Callable[[Any], Any], request: object) -> object:
    try:
        return _without_litter(work, request)
    except Exception as error:
        error.add_note(traceback.format_exc())
        return error
