"""Only what a check needs is copied, once, and for as long as it is needed."""

from tests.support.sandbox import no_print, on


def copies_of(box, text):
    files = [file for file in box.state.rglob("*") if file.is_file() and text in file.read_bytes()]
    return len({file.stat().st_ino for file in files})


def test_an_ignored_file_that_only_a_trigger_watches_is_never_copied(box, agent):
    box.remember("m", on("edit", symbols=["PORT"]))
    box.commit({".gitignore": ".env", ".env": "TOKEN=hunter\n", "run.sh": "echo PORT=1 >> .env"})
    assert agent.bash("sh run.sh").memories == ["m"]
    assert copies_of(box, b"hunter") == 0


def test_agents_share_a_copy_until_the_last_turn_ends(box):
    box.remember("logging", check=no_print())
    box.write("src/a.py", "uncommitted")
    agents = [box.agent(subagent=name) for name in (None, "one", "two")]
    for agent in agents:
        agent.bash("sh /dev/null")
    assert copies_of(box, b"uncommitted") == 1
    for agent in agents:
        agent.stop()
    assert copies_of(box, b"uncommitted") == 0


def test_a_file_behind_a_filter_is_compared_as_it_is_checked_out(box, agent):
    box.remember("logging", check=no_print())
    box.sh("git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z n-za-m'")
    box.commit(
        {".gitattributes": "src/* filter=rot", "src/a.py": "print(1)\n", "s": "echo 'print(2)' >> src/a.py"}
    )
    agent.bash("sh s")
    assert agent.stop().places == ["src/a.py:2"]
    for flags in ([], ["--staged"]):
        box.sh("git add -A")
        assert box.cli("check", *flags, code=1) == "src/a.py:2: Use the logger.\n"


def test_a_damaged_copy_blames_nobody_and_is_reported(box, agent):
    box.remember("logging", check=no_print())
    box.write("src/a.py", "print(1)\n")
    agent.edit("src/a.py", "\n", "\npass\n")
    for copy in box.state.rglob("copies/*"):
        copy.write_text("garbage")
    heard = agent.stop()
    assert (heard.places, "was damaged" in heard.person) == ([], True)
