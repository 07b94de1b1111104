"""A server runs the release that it started with, whole, until it is restarted."""

import json
import shutil
import sys

import pytest

from dd_hooks.hosts.command import EVENT_TOOL
from tests.support import ui
from tests.support.mcp_client import connected
from tests.support.sandbox import (
    REPOSITORY,
    Heard,
    Sandbox,
    as_resident_call,
    lint_first,
    no_force,
    no_print,
    proposal,
)

pytestmark = pytest.mark.real_process

# Once the copy of the package is gone, so is every library.
PROGRAM = """#!{python}
import os, sys

class Upgraded:
    @staticmethod
    def find_spec(name, *_):
        if name.partition(".")[0] not in sys.stdlib_module_names and not os.path.exists({site!r}):
            print(name, file=open({late!r}, "a"))

sys.meta_path.insert(0, Upgraded)
sys.path.insert(0, {site!r})
from dd_hooks.__main__ import main
main()
"""


@pytest.fixture
def upgrade(box, tmp_path, monkeypatch):
    site, late = tmp_path / "site", box.write(tmp_path / "late", "")
    shutil.copytree(REPOSITORY / "dd_hooks", site / "dd_hooks")
    text = PROGRAM.format(python=sys.executable, site=str(site), late=str(late))
    program = box.write(tmp_path / "dd-hooks", text)
    program.chmod(0o755)
    monkeypatch.setattr(Sandbox, "program", str(program))
    monkeypatch.setattr(ui, "DD_HOOKS", str(program))
    box.remember("logging", check=no_print(skip=["comments"], paths=["{src,lib}/**/?*.p?"]))
    box.remember("lease", check=no_force())
    box.remember("lint", check=lint_first())
    box.write(".dd/artifacts/sdd/cart/tasks.md", "# Tasks\n- [ ] one\n\n```py\nx\n```\n<https://a.example>")
    box.commit({"src/a.py": "pass\n"})
    yield lambda: shutil.rmtree(site)
    assert late.read_text().split() == []


def test_the_mcp_server(box, upgrade):
    with connected(box) as tools:
        upgrade()
        box.hook = lambda stdin: Heard(
            [json.loads(tools.call(EVENT_TOOL, as_resident_call(json.loads(stdin)))[1])]
        )
        agent = box.agent()
        heard = (
            agent.prompt()
            + agent.intend("git push --force")
            + agent.bash("echo 'print(1)' | tee src/{b,c}.py")
        )
        assert "src/b.py:1" in (heard + agent.write("a.go", "new") + agent.stop()).places
        tools.memory_propose(**proposal("new", body="The password is in the vault."))
        assert "logging" in tools.memory_recall(query="logging")
        tools.mem_save(topic_key="sdd/cart/spec", content="# Spec")
        assert "Spec" in tools.mem_search(query="spec")


def test_the_ui(box, upgrade):
    with ui.serving(box) as server:
        upgrade()
        pages = "/ /memories /memories/lint /memories/logging/edit /health /activity"
        for path in f"{pages} /playground /changes /changes/cart /suggestions /static/keys.js".split():
            assert server.request(path).status == 200, path
