import json

import pytest

import dd_hooks
from tests.support.sandbox import Heard, lint_first


@pytest.fixture(autouse=True)
def project(box, monkeypatch):
    """Events are answered in this process, since there are thousands."""
    box.remember("lint", triggers=[], check=lint_first())
    box.commit({"a.go": "one\n", "b.go": "one\n", "fmt.sh": "echo formatted >> b.go\n"})
    for name, value in (box.env | {"CLAUDE_PROJECT_DIR": str(box.root)}).items():
        monkeypatch.setenv(name, value)
    box.hook = lambda stdin: Heard([dd_hooks.handle(json.loads(stdin))])
