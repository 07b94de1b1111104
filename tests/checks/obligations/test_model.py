"""Random edits, runs, stashes, checkouts and restores, against a small model of what is owed.

Every edit writes a text that is new. So a file is owed for exactly when the agent wrote the text that it has
now, and the latest run that saw that text did not pass.
"""

import random

import pytest

from tests.checks.obligations.pushing import RED, printing
from tests.support.sandbox import lint_first

PATHS = ("a.go", "b.go")
STEPS = "edit edit edit pass pass fail red commit stash pop restore switch compact turn".split()


class Model:
    def __init__(self, box):
        self.box, self.passed = box, {}

    def edit(self, text):
        self.passed[text] = False

    def run(self, passes):
        self.passed |= {text: passes for text in map(self.box.read, PATHS) if text in self.passed}

    def owed(self):
        return [path for path in PATHS if not self.passed.get(self.box.read(path), True)]


@pytest.mark.parametrize("seed", range(20))
def test_what_is_owed(box, seed):
    box.remember("lint", check=lint_first(enforce="ask"))
    box.commit()
    box.sh("git branch other")
    chance, model, seen = random.Random(seed), Model(box), set()
    agents = [box.agent(), box.agent(subagent="helper")]
    for number in range(40):
        agent, step = chance.choice(agents), chance.choice(STEPS)
        git = chance.choice([agent.bash, lambda line: box.run(["bash", "-c", line])])
        if step == "edit":
            agent.write(chance.choice(PATHS), f"text {number}\n")
            model.edit(f"text {number}\n")
        elif step in ("pass", "fail"):
            agent.pretend("make lint", failed=step == "fail")
            model.run(passes=step == "pass")
        elif step == "red":
            printing(agent, "make lint | tail", RED)
            model.run(passes=False)
        elif step in ("compact", "turn"):
            agents[0].start("compact") if step == "compact" else agents[0].stop() + agents[0].prompt()
        else:
            git(_git_line(step, chance))
        text = agents[0].intend("git push").text
        assert [path for path in PATHS if path in text.partition("You changed")[2]] == model.owed(), (
            number,
            step,
        )
        seen.add(bool(model.owed()))
    assert True in seen


def _git_line(step, chance):
    """None of them leaves a conflict."""
    return {
        "commit": "git commit -qam x",
        "stash": "git stash -q",
        "pop": "git stash pop -q || git reset -q --merge",
        "restore": f"git restore {chance.choice(PATHS)}",
        "switch": f"git checkout -q {chance.choice(['main', 'other'])}",
    }[step]
