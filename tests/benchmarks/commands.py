"""`health`, the artifact tools and the UI, on large stores."""

import itertools
import random
import time

from dd_hooks.sdd.convention import NEEDS
from tests.benchmarks.measuring import counted, interleaved, peak_megabytes, table, timed, timed_answer
from tests.benchmarks.resident import Resident
from tests.benchmarks.stores import project, prose
from tests.support.sandbox import DD_HOOKS, Sandbox, on
from tests.support.ui import serving


def health(folder, _options):
    box = project(folder, 1000, 50_000)
    box.remember("absent", on("edit", symbols=["inNoFile"]))  # so that every file is read
    peaks = []
    times = interleaved(
        {"health": lambda _: timed(lambda: peaks.append(peak_megabytes([DD_HOOKS, "health"], box)))}, 3
    )
    table(f"1,000 memories and 50,000 files; peak {max(peaks):.0f} MB", times)


def _expecting(expected, action):
    milliseconds, answer = timed_answer(action)
    assert expected in answer, answer[:500]
    return milliseconds


def artifacts(folder, options):
    for count in (100, 10_000):
        box, chance = Sandbox(folder / str(count)), random.Random(0)
        box.commit()
        for number, kind in zip(range(count), itertools.cycle(NEEDS)):
            box.write(f".dd/artifacts/sdd/change{number // 8}/{kind}.md", prose(chance, 300))
        time.sleep(0.1)
        with Resident(box) as server:

            def case(name, expected, arguments, server=server):
                return lambda n: _expecting(expected, lambda: server.call(name, arguments(abs(n))))

            cases = {
                "a key lookup": case(
                    "mem_search", "Found 1", lambda n: {"query": f"sdd/change{n % 12}/spec"}
                ),
                "a full-text search": case(
                    "mem_search", "Found", lambda n: {"query": f"word{300 + n % 7} word{40 + n % 7}"}
                ),
                "the same, with words that half of them have": case(
                    "mem_search", "Found", lambda n: {"query": f"word{20 + n % 9} word{40 + n % 7}"}
                ),
                "a save": case(
                    "mem_save",
                    "Saved",
                    lambda n: {"topic_key": f"sdd/new{n}/spec", "content": f"Text {n}. " * 250},
                ),
            }
            table(
                f"{count:,} artifacts of 300 words, through MCP", interleaved(cases, min(options.rounds, 50))
            )


def ui(folder, _options):
    box, chance = project(folder, 4500), random.Random(1)
    for number in range(500):
        box.remember(
            f"c{number}",
            on("edit", "src/area0/**", symbols=["open_1"]),
            status="candidate",
            body=prose(chance, 60),
        )
    box.starts_processes = True
    with serving(box) as server, counted(server.pid):
        pages = {
            "the queue": ("/", "card-20"),
            "the list": ("/memories", "5,000 memories"),
            "a search": ("/memories?q=word7", "memories</p>"),
        }
        cases = {
            name: lambda _, path=path, expected=expected: _expecting(
                expected, lambda: server.request(path).text
            )
            for name, (path, expected) in pages.items()
        }
        table("The UI at 5,000 memories", interleaved(cases, 15))
