"""Packages', included and personal memories."""

import json

import pytest

from tests.support.mcp_client import connected
from tests.support.sandbox import lint_first, memory, no_force, no_print, on
from tests.support.ui import serving

API, WEB, ORG = "packages/api/.dd/memories", "packages/web/.dd/memories", "vendor/org"
WRITTEN = ("--title", "Mine", "--body", "Body<mine>", "--not-derivable", "Taste.")


def keep(box, folder, name, trigger=None, **fields):
    return box.write(f"{folder}/{name}.json", json.dumps(memory(name, trigger, **fields), indent=2))


@pytest.fixture
def mono(box):
    box.configure(packages=["packages/*"], include=[ORG])
    keep(box, ORG, "org", on("run", commands=["terraform apply"]))
    box.commit({"src/a.py": "", "packages/api/src/a.py": "", "packages/web/src/a.py": ""})
    return box


@pytest.mark.parametrize("glob", ["src/**", "src/a.py", "**/*.py", "s*/{a,b}.p?"])
def test_a_packages_paths_start_at_the_package(mono, glob):
    keep(mono, API, "api", on("read", glob))
    agent = mono.agent()
    assert (agent.read("src/a.py") + agent.read("packages/web/src/a.py")).silent
    assert agent.read("packages/api/src/a.py").memories == ["api"]
    assert mono.json("health")["findings"] == []


@pytest.mark.parametrize(
    ("cwd", "command", "applies"),
    [
        (".", "git push --force", False),
        ("packages/web", "git push --force", False),
        ("packages/api/src", "git push --force", True),
        (".", "cd packages/api && git push --force", True),
        (".", "git -C packages/api push --force", True),
        (".", "cd packages/api-docs && git push --force", False),
    ],
)
def test_what_names_no_files_applies_where_the_agent_is_at_work(mono, cwd, command, applies):
    keep(mono, API, "api", on("run", commands=["git push"]), check=no_force())
    mono.remember("root", on("run", commands=["git push"]))
    heard = mono.agent(cwd=cwd, CLAUDE_PROJECT_DIR=str(mono.root / cwd)).intend(command)
    assert sorted(heard.memories) == (["api", "root"] if applies else ["root"])
    assert ("Use a lease." in heard.text) == applies
    assert ("About api" in mono.cli("explain", "--run", command, cwd=cwd)) == applies


def test_a_prompt_that_names_a_packages_file(mono):
    keep(mono, API, "api", on("prompt", keywords=["retry"]))
    agent = mono.agent()
    assert agent.prompt("Add a retry to src/a.py").silent
    assert agent.prompt("Add a retry to packages/api/src/a.py").memories == ["api"]


def test_a_packages_checks_judge_its_own_files(mono):
    keep(mono, API, "quiet", check=no_print())
    keep(mono, API, "lint", check=lint_first())
    mono.commit()
    agent = mono.agent()
    agent.write("a.go", "package a")
    assert agent.intend("git push").decision != "deny"
    agent.write("packages/api/a.go", "package a")
    assert agent.intend("git push").decision == "deny"
    for path in ("src/a.py", "packages/api/src/a.py"):
        mono.write(path, "print(1)")
    assert [each["path"] for each in mono.json("check", code=1)["violations"]] == ["packages/api/src/a.py"]


def test_topics_are_per_store(mono):
    for folder, name in ((API, "api"), (WEB, "web"), (".dd/memories", "root")):
        keep(mono, folder, name, on("read", "**/*.py"), topic="shared/topic")
    heard = mono.agent().read("packages/api/src/a.py")
    assert (sorted(heard.memories), "DISPUTED" in heard.text) == (["api", "root"], False)
    added = mono.cli(
        "add",
        *WRITTEN,
        "--topic",
        "shared/topic",
        "--path",
        "src/**",
        "--evidence",
        "src/a.py",
        cwd="packages/api",
    )
    assert "(package packages/api)" in added
    statuses = {each["id"]: each["status"] for each in mono.json("list", "--all")}
    assert [statuses[name] for name in ("api", "web", "root")] == ["superseded", "active", "active"]
    assert "About root" in mono.cli("show", "shared/topic")
    mono.write("packages/api/src/a.py", "changed")
    assert [each["path"] for each in mono.json("confirm")] == ["packages/api/src/a.py"]
    assert len(mono.json("confirm", "--all")["confirmed"]) == 1
    assert mono.json("confirm") == []
    assert "different stores" in mono.cli("merge", "root", "web", code=2)


def test_an_unlisted_store_is_ignored_and_mentioned(mono):
    keep(mono, "tools/x/.dd/memories", "nested", on("run", commands=["make"]))
    assert mono.agent().intend("cd tools/x && make").silent
    verdicts = json.loads(mono.run([mono.program, "doctor", "--json"]).stdout)
    assert [each["level"] for each in verdicts if "tools/x" in each["message"]] == ["warning"]
    assert "`packages`" in mono.cli("add", *WRITTEN, "--keyword", "x", "--package", "tools/x", code=2)


def test_a_new_packages_store_counts_from_the_next_prompt(mono):
    agent = mono.agent()
    agent.start()
    keep(mono, WEB, "web", on("read", "src/**"))
    agent.prompt()
    assert agent.read("packages/web/src/a.py").memories == ["web"]


def test_an_included_memory_is_read_only_and_can_be_overridden(mono):
    mono.write(f"{ORG}/package.json", "{}")
    for command in (
        ("archive", "org"),
        ("edit", "org", "--title", "New"),
        ("dispute", "org", "--reason", "No"),
    ):
        assert "read-only" in mono.cli(*command, code=2)
    assert mono.agent().intend("terraform apply").memories == ["org"]
    mono.cli("add", *WRITTEN, "--topic", "sample/org", "--command", "terraform apply")
    assert mono.agent("two").intend("terraform apply").memories == ["mine"]
    assert "(included from vendor/org, overridden)" in mono.cli("list")
    assert mono.sh(f"git diff -- {ORG}") == ""


def test_a_missing_included_folder_is_reported_once_and_counts_when_it_comes(box):
    box.configure(include=[ORG])
    agent = box.agent()
    assert (agent.start() + agent.prompt() + agent.intend("make")).person.count(f"{ORG} is missing") == 1
    keep(box, ORG, "org", on("run", commands=["make"]))
    assert agent.intend("make").memories == ["org"]


@pytest.mark.parametrize("key", ["packages", "include"])
@pytest.mark.parametrize("entry", ["../outside", "a/../../outside", "link", "{..,a}/outside", "ABSOLUTE"])
def test_nothing_leads_outside_the_project(box, key, entry):
    for folder in ("../outside", "../outside/.dd/memories", "inside", "inside/.dd/memories"):
        keep(box, folder, folder.strip("./").partition("/")[0], on("prompt", keywords=["go on"]))
    (box.root / "link").symlink_to(box.root.parent / "outside")
    box.configure(**{key: [entry.replace("ABSOLUTE", str(box.root.parent / "outside")), "inside"]})
    assert [each["id"] for each in box.json("list")] == ["inside"]
    assert "outside" in box.cli("list")


def test_personal_memories_stay_out_of_git_and_give_way_to_the_team(mono):
    mono.sh("git clone -q . ../clone && git init -q ../other && mkdir -p ../other/.dd ../clone/.dd")
    mono.cli("add", *WRITTEN, "--topic", "my/make", "--command", "make", "--personal")
    mono.cli("add", *WRITTEN, "--title", "Everywhere", "--command", "ls", "--personal", "--all-projects")
    mono.cli("edit", "my/make", "--body", "Body<edited>")
    assert mono.sh("git status --porcelain") == ""
    assert mono.agent().intend("make").memories == ["edited"]
    assert "(personal)" in mono.cli("list", cwd="../clone")
    elsewhere = mono.cli("list", cwd="../other")
    assert ("Everywhere" in elsewhere, "my/make" in elsewhere) == (True, False)
    mono.remember("team", on("run", commands=["make"]), topic="my/make")
    assert mono.agent("two").intend("make").memories == ["team"]


@pytest.mark.parametrize("reach", [[], ["--all-projects"]], ids=["this project", "all projects"])
def test_a_personal_memory_gives_way_to_an_included_one(mono, reach):
    mono.cli("add", *WRITTEN, "--topic", "shared/make", "--command", "make", "--personal", *reach)
    assert mono.agent().intend("make").memories == ["mine"]
    keep(mono, ORG, "theirs", on("run", commands=["make"]), topic="shared/make")
    assert mono.agent("two").intend("make").memories == ["theirs"]
    assert ["Mine" in line for line in mono.cli("list").splitlines() if "overridden" in line] == [True]


def test_an_agents_change_to_any_store_is_put_to_the_person(mono):
    personal = mono.home / ".local/share/dd-hooks/memories/all"
    agent = mono.agent()
    for folder in (API, ORG, personal):
        assert agent.intend(f"echo '{{}}' > '{folder}/new.json'").decision == "ask", folder
        assert agent.write(mono.root / folder / "new.json", "{}").decision == "ask", folder
    for command in ("dd-hooks add --personal --title x", "dd-hooks confirm --all", f"rm -r {ORG}"):
        assert agent.intend(command).decision == "ask", command
    for command in ("dd-hooks confirm", "echo x > vendor/other.json"):
        assert agent.intend(command).decision != "ask", command


@pytest.mark.real_process
def test_tools_and_pages_name_the_store(mono):
    keep(mono, API, "api")
    fields = {
        key: memory("new")[key] for key in ("topic", "kind", "title", "body", "not_derivable", "triggers")
    }
    with connected(mono, cwd="packages/api") as tools:
        assert "included from vendor/org" in tools.memory_get(id="org")
        assert "package packages/api" in tools.memory_recall(query="api")
        assert "(package packages/api)" in tools.memory_propose(**fields)
    with connected(mono) as tools:
        assert "(package packages/web)" in tools.memory_propose(**fields, package="packages/web")
    assert mono.stored() == {}
    with serving(mono) as server:
        for path, label in (
            ("/", "package packages/web"),
            ("/memories", "included from"),
            ("/memories/org", "Read-only"),
        ):
            assert label in server.request(path).text, path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("glob", ["./packages/*/", "packages\\a*", "**/a?i", "{apps,packages}/*"])
def test_the_root_is_found_from_a_package_however_the_config_is_saved(mono, encoding, glob):
    keep(mono, API, "api")
    mono.remember("root")
    mono.write(
        ".dd/config.json", json.dumps({"packages": [glob]}, indent=2).replace("\n", "\r\n").encode(encoding)
    )
    listed = mono.cli("list", cwd="packages/api/src")
    assert ("About root" in listed, "(package packages/api)" in listed) == (True, True)


def test_a_broken_config_at_the_root_is_reported_in_a_package(mono):
    keep(mono, API, "api")
    mono.write(".dd/config.json", '{"packages": ["packages/*"],}')
    assert "remove the comma" in mono.cli("list", cwd="packages/api")
