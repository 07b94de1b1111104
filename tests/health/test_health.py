"""`health` and `maintain`."""

import json
import os
import shutil

import pytest

from tests.support.sandbox import REPOSITORY, memory, no_print, on


def file_evidence(path, sha256="0" * 64):
    return [{"type": "file", "path": path, "sha256": sha256, "summary": "Here"}]


def test_the_sample_project_is_healthy(box):
    shutil.copytree(REPOSITORY / "fixtures/shop", box.root, dirs_exist_ok=True)
    box.remember("future", on("write", "not/yet/**"), revisit_when=[{"kind": "date", "date": "2999-01-01"}])
    box.remember("retired", on("read", "gone/**"), status="archived")
    box.commit()
    assert box.cli("health", "--strict") == "The store is healthy.\n"


def test_each_kind_of_rot_is_found_and_nothing_else(box, agent):
    box.remember("file-due", revisit_when=[{"kind": "file_changed", "path": "src/0.py", "description": "d"}])
    box.remember("file-same", revisit_when=[{"kind": "file_changed", "path": "src/1.py", "description": "d"}])
    box.commit(
        {f"src/{number}.py": f"x = {number}\n" for number in range(30)} | {"old/db/pool.py": "pool()\n" * 9}
    )
    box.sh("mkdir lib; git mv old/db lib/db")
    box.commit({".gitignore": "build/\n", "build/out.js": "onlyBuilt()", "src/0.py": "changed"})
    box.remember("dead", on("read", "src/1.py", "build/**", "gone/**"))
    box.remember("moved", on("edit write", "old/db/**/*.py"))
    box.remember("symbol", on("edit", symbols=["pool", "onlyBuilt"]))
    box.remember("broad", on("read", "**/*.py"))
    box.remember("narrowed", on("edit", "**/*.py", symbols=["pool"]))
    box.remember("check", check=no_print(if_content="other"))
    box.remember("slow", check=no_print(if_content="^(a|aa)+$", examples={"violates": "a", "passes": "b"}))
    box.remember("twin1", topic="a/b")
    box.remember("twin2", topic="a/b")
    box.remember("changed", evidence=file_evidence("src/1.py"))
    box.remember("missing", evidence=file_evidence("old/db/pool.py"))
    box.remember("date-due", revisit_when=[{"kind": "date", "date": "2020-01-01", "description": "Licence"}])
    box.remember("migrated", not_derivable="", review={"migrated": True})
    box.write(".dd/memories/broken.json", "{")
    agent.write("src/slow.txt", "a" * 90 + "!") + agent.stop()
    findings = box.json("health", "--strict", code=1)["findings"]
    assert sorted((each["memory"], each["code"], each["value"]) for each in findings) == [
        ("", "invalid_file", ""),
        ("broad", "broad_glob", "**/*.py"),
        ("changed", "evidence_changed", "src/1.py"),
        ("check", "check_left_out", ""),
        ("date-due", "revisit_due", "2020-01-01"),
        ("dead", "dead_glob", "gone/**"),
        ("file-due", "revisit_due", "src/0.py"),
        ("migrated", "not_derivable_missing", ""),
        ("missing", "evidence_missing", "old/db/pool.py"),
        ("moved", "dead_glob", "old/db/**/*.py"),
        ("slow", "check_timeout", "src/slow.txt"),
        ("symbol", "absent_symbol", "onlyBuilt"),
        ("twin2", "topic_conflict", "a/b"),
    ]
    remedies = {each["memory"]: each["remedy"] for each in findings}
    assert all(remedies.values())
    assert remedies["moved"].endswith("use lib/db/**/*.py")
    assert remedies["missing"].endswith("use lib/db/pool.py")
    box.cli("edit", "changed", "--rehash")
    assert "About changed" not in box.cli("health")


def test_maintain_archives_only_when_told_and_spares_what_is_rare(box):
    box.configure(retire={"after_sessions": 2})
    made = {"kind": "fact", "origin": "model_initiated"}
    box.remember("used", on("read", "a"), **made)
    box.remember("idle", **made)
    box.remember("trap", origin="model_initiated", title="Same words here", body="Exactly the same.")
    box.remember("check", check=no_print(), **made)
    box.remember("person", kind="fact", title="Same words here", body="Exactly the same!")
    for session in "12":
        box.agent(session).start() + box.agent(session).read("a")
    box.remember("new", **made)
    report = box.json("maintain")
    assert sorted(each["id"] for each in report["idle"]) == ["check", "idle", "person", "trap"]
    assert (list(map(sorted, report["duplicates"])), report["archived"]) == ([["person", "trap"]], [])
    box.cli("maintain", "--archive")
    assert [name for name, fields in box.stored().items() if fields["status"] == "archived"] == ["idle"]


def test_the_log_is_bounded_keeps_its_counts_and_holds_no_text(box):
    box.remember("m", on("prompt", keywords=["deploy"]))
    for session in "123":
        box.agent(session, SECRET="hunter2").prompt("deploy the aardvark")
        for path in box.state.rglob("log.jsonl"):
            os.truncate(path, 3 << 20)
            with path.open("a") as log:
                log.write("\n")
    assert box.json("log")["memories"]["m"] == {
        "delivered": 3,
        "characters": 3 * len("[TRAP] About m\n  Body<m>\n  (topic: sample/m)"),
    }
    assert len(list(box.state.rglob("log*.jsonl"))) <= 2
    stored = b"".join(path.read_bytes() for path in box.state.rglob("*") if path.is_file())
    assert b"aardvark" not in stored
    assert b"hunter2" not in stored


def advice_after(box, moves, *globs, **fields):
    files = ("src/payments/charge.js", "src/payments/gateway.js", "src/db/store.js")
    box.commit({path: f"{path}\n" * 9 for path in files})
    box.sh(f"mkdir lib; {moves}; git commit -qm Move")
    box.remember("m", on("read", *globs, **fields))
    found = box.json("health")["findings"]
    return [each["remedy"].removeprefix("git shows a rename: use ") for each in found]


@pytest.mark.parametrize(
    ("moves", "advice"),
    [
        (
            "git mv src/payments src/billing",
            {
                "**/payments/*.js": "**/billing/*.js",
                "src/payments/{charge,gateway}.js": "src/billing/{charge,gateway}.js",
                "src/payments/*.{js,ts}": "src/billing/*.{js,ts}",
                "src/{payments,db}/**": "src/{billing,db}/**",
                "src/payments/": "src/billing/",
                "src/db/*.{js,ts}": None,
            },
        ),
        (
            "git mv src/payments lib/billing; git mv src/db/store.js src/db/shelf.js",
            {
                "src/{payments,db}/**": "lib/billing/**/* and src/db/**/*",
                "src/db/store.js": "src/db/shelf.js",
            },
        ),
        (
            "git mv src/payments src/billing; git mv src/db src/data",
            {"src/{payments,db}/*": "src/{billing,data}/*"},
        ),
        (
            "git mv src/payments/charge.js lib; git mv src/payments/gateway.js src/db",
            {"src/payments/*.js": "src/db/*.js and lib/*.js"},
        ),
    ],
)
def test_advice_on_a_rename_keeps_every_file(box, moves, advice):
    found = advice_after(box, moves, *advice)
    assert [sorted(each.split(" and ")) for each in found] == [
        sorted(each.split(" and ")) for each in advice.values() if each
    ]


def test_an_exclusion_follows_a_rename_too(box):
    excluded = ["src/payments/**", "never/there/**"]
    assert advice_after(box, "git mv src/payments src/billing", "src/**", not_paths=excluded) == [
        "src/billing/**"
    ]


def test_advice_in_a_package_keeps_a_folder_of_the_packages_name(box):
    box.configure(packages=["api"])
    box.commit({"api/src/old/a.py": "a\n" * 9})
    box.write("api/.dd/memories/m.json", json.dumps(memory("m", on("read", "src/old/**"))))
    box.sh("git mv api/src/old api/src/api")
    assert [each["remedy"] for each in box.json("health")["findings"]] == [
        "git shows a rename: use src/api/**"
    ]


def test_of_two_files_with_one_id_health_condemns_the_one_that_is_left_out(box):
    box.write(".dd/memories/c.json", box.remember("original").read_bytes())
    assert [each["file"] for each in box.json("health")["findings"]] == [".dd/memories/c.json"]
    assert "c.json is left out" in box.cli("list")


def test_health_condemns_the_copy_that_is_left_out_in_another_package_too(box):
    box.configure(packages=["api", "web"])
    for path in ("api/.dd/memories/c.json", "web/.dd/memories/original.json"):
        box.write(path, json.dumps(memory("original")))
    assert "api/.dd/memories/c.json is left out" in box.cli("list")
    assert [each["file"] for each in box.json("health")["findings"]] == ["api/.dd/memories/c.json"]
