"""It is read once, privately, and the cache can always be thrown away."""

import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from dd_hooks.history import cache, one_transcript
from tests.history.reading import history_of, records
from tests.history.writing import Claude
from tests.support.forking import DD_HOOKS


def files_of(box):
    return sorted(box.state.rglob("history.db*"))


def kept(box):
    content = b""
    for file in files_of(box):
        with suppress(FileNotFoundError):  # a running writer's journal comes and goes
            content += file.read_bytes()
    return content


def test_only_what_is_new_is_read(box, monkeypatch):
    old, growing = Claude(box).says("One."), Claude(box).says("Two.")
    old.save()
    growing.save()
    records(box)
    read, parser = [], one_transcript.Parser
    monkeypatch.setattr(
        one_transcript, "Parser", lambda each, *rest: read.append(each.name) or parser(each, *rest)
    )
    name = growing.says("Three.").save().name
    assert (sorted(each.text for each in records(box)), read) == (["One.", "Three.", "Two."], [name])


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ("Use {} for it", "ghp_" + "a1" * 18),
        ("export KEY={}", "sk-ant-" + "api03-Zq" * 4),
        ("id {}", "AKIA" + "QWERTYUIOPASDFGH"),
        ("DB_PASSWORD='{}'", "hunter22x"),
        ("curl -H 'Authorization: Bearer {}'", "q8w7e6r5t4y3"),
        ("sync --target-token {}", "z9y8x7w6v5"),
        ("curl -u app:{} https://example.com", "swordfish"),
        ("psql postgres://app:{}@db/shop", "swordfish"),
        ("-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----", "MIIEow" * 10),
        ("<private>{}</private>", "my-diagnosis"),
    ],
)
def test_credentials_are_not_kept(box, line, secret):
    text = line.format(secret)
    claude = Claude(box).says(text).runs(text, text, fails=True).writes("a", text).replies(text)
    edit = {"file_path": "a", "old_string": "x", "new_string": text}
    claude.calls("Edit", edit, details={"originalFile": text}).calls("WebFetch", {"url": text}).save()
    with history_of(box) as history:
        steps = list(history.steps(history.conversations[0], with_originals=True))
    originals = [step.call().original for step in steps if step.row.original]
    assert len(originals) == 1 and secret not in originals[0]
    assert secret.lower().encode() not in kept(box).lower()
    assert {file.stat().st_mode & 0o077 for file in files_of(box)} == {0}


def test_ordinary_code_is_kept_as_it_is(box):
    code = f'token := parse2(input)\nsha = "{"3f78" * 10}"\npassword = os.environ["PW"]'
    Claude(box).says(code).save()
    assert records(box)[0].text == code


def test_text_goes_when_its_transcript_goes(box):
    own = Claude(box).says("A forgettable remark.").save()
    given = box.write("../given.jsonl", Claude(box).says("A forgettable aside.").text)
    records(box)
    records(box, given)
    assert b"forgettable remark" in kept(box) and b"forgettable aside" in kept(box)
    own.unlink()
    given.unlink()
    assert records(box) == []
    assert b"forgettable" not in kept(box)


def test_a_cache_that_nobody_uses_goes(box, agent):
    Claude(box).says("Go.").save()
    records(box)
    os.utime(files_of(box)[0], (0, 0))
    agent.start()
    assert files_of(box) == []


@pytest.mark.parametrize("damage", [lambda _: b"junk" * 999, lambda old: old[: len(old) // 2], lambda _: b""])
def test_a_damaged_cache_is_made_again(box, damage):
    Claude(box).says("Go.").save()
    before = records(box)
    (file,) = files_of(box)
    file.write_bytes(damage(file.read_bytes()))
    assert records(box) == before


def test_without_a_state_folder_it_says_so_and_still_answers(box):
    Claude(box).says("Go.").save()
    box.state.write_text("in the way")
    shown = box.cli("history")
    assert ("1 conversation," in shown, "is read anew each time" in shown) == (True, True)


def test_the_oldest_make_room(box, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 1500)
    for number in range(4):
        os.utime(Claude(box).says(f"Remark{number} " * 100).save(), (number + 1, number + 1))
        records(box)
    with history_of(box) as history:
        assert [each.what for each in history.skipped] == ["the oldest 2 transcripts"]
    assert [f"Remark{number}".encode() in kept(box) for number in range(4)] == [False, False, True, True]


def test_a_reader_keeps_its_view_in_any_thread_while_another_writes(box):
    file = Claude(box).says("Go.").save()
    with history_of(box) as history, ThreadPoolExecutor() as pool:
        file.unlink()
        assert box.json("history")["conversations"] == 0
        assert [each.text for each in pool.submit(history.search, "go").result()] == ["Go."]


def test_after_a_kill_two_readers_at_once_get_all_of_it(box):
    for _ in range(10):
        claude = Claude(box)
        for number in range(150):
            claude.runs(f"make step{number}")
        claude.save()

    def start():
        return subprocess.Popen([DD_HOOKS, "history"], cwd=box.root, env=box.env, stdout=subprocess.PIPE)

    with start() as first:
        while first.poll() is None and b"make step" not in kept(box):
            time.sleep(0.01)
        first.kill()
    for reader in [start(), start()]:
        assert b"10 conversations" in (shown := reader.communicate()[0]) and b"1,500 calls" in shown
