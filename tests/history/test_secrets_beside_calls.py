"""Credentials that are in no command, prompt or output."""

import pytest

from tests.audit.conversations import call, conversation, edit, files_of_ours, reply
from tests.support.sandbox import no_force, no_print


def test_a_tools_argument_is_hidden_by_its_name(box):
    box.remember("rule", check=no_force())
    conversation(box, call("mcp__db__connect", host="shop", login={"password": "Tr0ub4dor-horse9"}))
    assert "shop [hidden]" in " ".join(box.cli("history", "search", "shop").split())
    assert not [file for file in files_of_ours(box) if b"Tr0ub4dor" in file.read_bytes()]


def test_a_line_of_todays_file_is_hidden_like_any_other(box):
    box.remember("rule", check=no_print())
    box.commit({"src/a.py": 'log(password="Tr0ub4dor-horse9")\n'})
    conversation(box, edit(str(box.root / "src/a.py"), "log(", "print("), reply())
    for command in ("audit", "replay"):
        assert 'print(password="[hidden]")' in box.cli(command)
    assert not [file for file in files_of_ours(box) if b"Tr0ub4dor" in file.read_bytes()]


@pytest.mark.parametrize(
    ("name", "value", "is_hidden"),
    [
        ("issue_key", "PROJ-1234", False),
        ("STRIPE_KEY", "a8Xk29fLq0Za", True),
        ("object_key", "releases/v1.2.3/app.zip", False),
        ("api_key", "9f8e7d6c5b4a39281706f5e4d3c2b1a0", True),
        ("api_key", "a8Xk29fLq0Zp", True),
        ("apiKey", "9f8e7d6c5b4a392", True),
        ("X-Api-Key", "a8Xk29fLq0Zp", True),
        ("encryption_key", "Tr0ub4dor&3", True),
        ("Authorization", "Basic dXNlcjpodW50ZXIy", True),
    ],
)
def test_not_every_key_is_a_secret(box, name, value, is_hidden):
    conversation(box, call("mcp__shop__get", **{name: value}))
    assert (value not in box.cli("history", "search", ".", "--role", "call")) == is_hidden
