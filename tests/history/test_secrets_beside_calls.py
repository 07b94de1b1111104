"""Credentials that are in no command, prompt or output."""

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
