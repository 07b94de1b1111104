"""What a hard delete leaves, and what an update or a rename must not lose."""

import re

import pytest

from dd_hooks.engine.errors import Invalid
from tests.sdd.test_migration import old_saves, writer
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


@pytest.mark.parametrize(("key", "new_key"), [("sdd/r/proposal", ""), ("", ""), ("sdd/r/spec", "sdd/s/spec")])
def test_a_file_that_is_broken_is_not_taken_for_deleted(box, tools, key, new_key):
    number = saved(tools, topic_key=key, content="First.")
    tools.mem_update(id=number, content="zebrafish")
    if new_key:
        tools.mem_update(id=number, topic_key=new_key)
    files = [file for top in (box.root, box.home) for file in top.rglob("*.md")]
    (file,) = [each for each in files if "zebrafish" in each.read_text()]
    file.write_text(file.read_text() + "\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n")
    with pytest.raises(Invalid, match=file.name):
        writer(box).erase(number)
    assert all(each.exists() for each in files)


@pytest.mark.parametrize("is_deleted_first", [False, True])
def test_the_first_releases_copy_goes_too(box, is_deleted_first):
    old_saves(box, 1, "a", "zebrafish")
    other = old_saves(box, 2, "b", "Another.")
    if is_deleted_first:
        writer(box).delete(1)
    writer(box).erase(1)
    assert holders(box) == []
    assert other.exists()
