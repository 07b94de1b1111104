"""What a hard delete leaves, and what an update or a rename must not lose."""

import re

import pytest

from tests.support.mcp_client import connected


def saved(tools, **fields):
    return int(re.search(r"#(\d+)", tools.mem_save(**fields))[1])


def holders(box):
    files = [file for top in (box.home, box.state) for file in top.rglob("*") if file.is_file()]
    return [file for file in files if b"zebrafish" in file.read_bytes()]


@pytest.mark.parametrize("is_deleted_first", [False, True])
def test_a_hard_delete_leaves_no_word_anywhere(box, tools, is_deleted_first):
    tools.mem_save(title="Other", content="Stays.")
    note = saved(tools, title="Note", content="It is zebrafish.", scope="personal")
    box.sh("mkdir -p ../other/.dd && git init -q ../other")
    with connected(box, "../other") as other:
        other.mem_search(query="anything")
    if is_deleted_first:
        tools.mem_delete(id=note)
    assert holders(box)
    tools.mem_delete(id=note, hard_delete=True)
    assert holders(box) == []
    assert "Stays." in tools.mem_search(query="stays")


def test_a_key_whose_folder_was_renamed_gets_a_new_id(box, tools):
    first = saved(tools, topic_key="sdd/refunds/proposal", content="First.")
    box.sh("mv .dd/artifacts/sdd/refunds .dd/artifacts/sdd/earlier")
    second = saved(tools, topic_key="sdd/refunds/proposal", content="Second.")
    assert "First." in tools.mem_get_observation(id=first)
    assert "Second." in tools.mem_get_observation(id=second)


def test_an_empty_content_is_passed_over_like_any_empty_field(tools):
    document = saved(tools, topic_key="sdd/refunds/proposal", content="First.")
    tools.mem_update(id=document, title="New", content="", type="")
    assert "First." in tools.mem_get_observation(id=document)
