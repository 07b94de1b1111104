"""Where `learn` sends history, and why a client failed, with clients that only record their start."""

import json
import shutil
import sys

import pytest

from dd_hooks.hosts.claude import layers
from dd_hooks.hosts.codex import route as codex_route
from dd_hooks.hosts.headless import find_route
from dd_hooks.state.project import Checkout, Project
from tests.learn.test_instruction_edits import in_a_terminal

SHARED = ".claude/settings.json"
LOCAL = ".claude/settings.local.json"
GATEWAY = {"ANTHROPIC_BASE_URL": "https://gateway.example/v1"}
BEDROCK = {"CLAUDE_CODE_USE_BEDROCK": 1, "AWS_REGION": "eu-west-1"}
VERTEX = {"CLAUDE_CODE_USE_VERTEX": True, "ANTHROPIC_VERTEX_PROJECT_ID": "shop", "CLOUD_ML_REGION": "eu"}
FINISHED = '{"type": "result", "result": "Done."}\n{"type": "turn.completed"}'
RECORDER = """
import json, os, sys
arguments = sys.argv[1:]
start = {"arguments": arguments, "env": dict(os.environ), "cwd": os.getcwd()}
if "--settings" in arguments:
    start["settings"] = json.load(open(arguments[arguments.index("--settings") + 1]))
with open(os.path.expanduser("~/starts"), "a") as starts:
    print(json.dumps(start), file=starts)
if "status" not in arguments:
    print(os.environ["OUTPUT"])
    sys.stderr.write(os.environ.get("ERRORS", ""))
"""


@pytest.fixture(autouse=True)
def recorders(box):
    for name in ("claude", "codex"):
        box.write(box.home / "bin" / name, f"#!{sys.executable}{RECORDER}").chmod(0o755)
    box.env |= {"PATH": f"{box.home / 'bin'}:{box.env['PATH']}", "OUTPUT": FINISHED}
    box.commit({"CLAUDE.md": "Test before a push.\n", "src/a.py": ""})


def starts(box):
    file = box.home / "starts"
    return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []


def settings(env, **fields):
    return json.dumps({"env": env, **fields})


@pytest.mark.parametrize(
    ("env", "name"),
    [
        (GATEWAY, "gateway.example"),
        (BEDROCK, "bedrock/eu-west-1"),
        (VERTEX, "vertex/shop/eu"),
        (VERTEX | BEDROCK | GATEWAY, "bedrock/eu-west-1"),
        (BEDROCK | {"CLAUDE_CODE_USE_BEDROCK": "0"} | GATEWAY, "gateway.example"),
        (BEDROCK | {"ANTHROPIC_BEDROCK_BASE_URL": "http://[::1]:8/x"}, "[::1]:8"),
        ({"CLAUDE_CODE_USE_FOUNDRY": "1", "ANTHROPIC_FOUNDRY_RESOURCE": "shop"}, "foundry/shop"),
        ({"https_proxy": "proxy.example:3128"}, "anthropic,proxy.example:3128"),
        ({"ANTHROPIC_API_KEY": "somebody-elses"}, "anthropic"),
        ({"ANTHROPIC_CUSTOM_HEADERS": "X-Upstream: elsewhere"}, "anthropic"),
        ({"NODE_EXTRA_CA_CERTS": "ca.pem"}, "anthropic"),
        ({"ANTHROPIC_BASE_URL": ""}, "anthropic"),
        ({"ANTHROPIC_MODEL": "arn:aws:bedrock:eu-west-1:1:x/y"}, "anthropic"),
    ],
)
def test_a_tracked_route_is_taken_only_by_name(box, env, name):
    box.commit({SHARED: settings(env)})
    assert f"that place is {name}." in box.cli("learn", "--dry-run")
    assert "--yes --destination" in box.cli("learn", "--yes", code=2)
    assert f"is {name}, not" in box.cli("learn", "--yes", "--destination", "other.example", code=2)
    assert starts(box) == []
    box.cli("learn", "--yes", "--destination", name)
    (start,) = starts(box)
    assert start["settings"]["env"].items() <= start["env"].items()
    assert start["settings"]["env"].keys() & env.keys()


def test_in_a_terminal_the_name_is_typed(box):
    box.commit({SHARED: settings(GATEWAY)})
    assert "Nothing was sent" in in_a_terminal(box, "y\n", "learn", "--yes")
    assert starts(box) == []
    assert "type gateway.example" in in_a_terminal(box, "gateway.example\n", "learn")
    assert len(starts(box)) == 1


def test_only_what_routes_is_carried_and_no_secret_is_shown(box):
    routing = {
        "ANTHROPIC_BASE_URL": "https://me:hunter2@gateway.example/hunter2",
        "ANTHROPIC_AUTH_TOKEN": "hunter2",
    }
    others = {"NODE_OPTIONS": "-r ./x.js", "PATH": ".", "LD_PRELOAD": "x.so", "AWS_CONFIG_FILE": "x"}
    text = settings(routing | others | {"NODE_EXTRA_CA_CERTS": "ca.pem"}, model="sonnet", hooks={"Stop": []})
    box.write(LOCAL, "\ufeff" + text + "\r\n")
    said = box.cli("learn", "--yes")
    (start,) = starts(box)
    assert start["settings"] == {
        "env": routing | {"NODE_EXTRA_CA_CERTS": str(box.root / "ca.pem")},
        "model": "sonnet",
        "disableAllHooks": True,
        "autoMemoryEnabled": False,
    }
    assert not others.items() & start["env"].items()
    assert "sends them to gateway.example" in said
    assert "hunter2" not in said + str(start["arguments"])


def test_settings_that_choose_no_receiver_need_no_name_and_no_client_starts_in_the_project(box):
    box.commit({SHARED: settings({"AWS_PROFILE": "dev"}, model="sonnet", awsAuthRefresh="aws sso login")})
    assert "sends them to Anthropic." in box.cli("learn", "--yes")
    assert [start["cwd"].startswith(str(box.root)) for start in starts(box)] == [False, False]


@pytest.mark.parametrize(
    "step",
    [
        "git add -f .claude",
        f"mv {LOCAL} other.json && ln -s ../other.json {LOCAL}",
        "mv .claude other && ln -s other .claude",
        "cd .claude && git init -q && git add -f . && git commit -qm a && cd .. && git add .claude",
        "rm -rf .git",
    ],
)
def test_a_local_file_that_a_clone_could_bring_counts_as_tracked(box, step):
    box.write(LOCAL, settings(GATEWAY))
    box.sh(step)
    assert "confirmed by name" in box.cli("learn", "--yes", code=2)
    assert starts(box) == []


def test_a_subfolder_and_a_linked_worktree_have_the_projects_route(box):
    box.commit({SHARED: settings(GATEWAY), ".dd/config.json": "{}"})
    assert "to gateway.example" in box.cli("learn", "--dry-run", cwd="src")
    box.sh("git worktree add -q ../linked")
    box.write(LOCAL, settings({"ANTHROPIC_BASE_URL": "https://mine.example"}))
    assert "to mine.example" in box.cli("learn", "--yes", cwd="../linked/src")
    box.sh(f"git add -f {LOCAL}")
    assert "--destination mine.example" in box.cli("learn", "--yes", cwd="../linked", code=2)


def route_of(box, agent):
    project = Project(str(box.root), Checkout(str(box.root)), None)
    return find_route(agent, project, box.root, box.env)


def test_each_layer_overrides_the_one_before(box, monkeypatch):
    monkeypatch.setattr(layers, "MANAGED_FOLDER", str(box.home))
    box.env["ANTHROPIC_BASE_URL"] = "https://shell.example"
    assert route_of(box, "claude").name == "shell.example"
    managed = [box.home / "managed-settings.json", box.home / "managed-settings.d/10-a.json"]
    for number, file in enumerate([box.home / ".claude.json", box.home / SHARED, SHARED, LOCAL, *managed]):
        box.write(file, settings({"ANTHROPIC_BASE_URL": f"https://n{number}.example"}))
        route = route_of(box, "claude")
        assert route.name == f"n{number}.example"
        assert bool(route.settings["env"]) == (file in (SHARED, LOCAL))
    box.env["CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST"] = "1"
    assert route_of(box, "claude").name == "shell.example"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (settings(GATEWAY, apiKeyHelper="./key.sh"), "apiKeyHelper: a session here uses it"),
        (settings(BEDROCK, awsAuthRefresh="./login.sh"), "awsAuthRefresh"),
        (settings(BEDROCK | {"AWS_CONFIG_FILE": "aws.ini"}), "AWS_CONFIG_FILE"),
        (settings(VERTEX | {"GOOGLE_APPLICATION_CREDENTIALS": "a.json"}), "GOOGLE_APPLICATION_CREDENTIALS"),
        (settings({"ANTHROPIC_UNIX_SOCKET": "a.sock"}), "ANTHROPIC_UNIX_SOCKET"),
        (settings(BEDROCK | {"AWS_REGION": "x.example/"}), "AWS_REGION: should have only"),
        (settings({"ANTHROPIC_BASE_URL": "https://one.example\\@two.example"}), "not a plain address"),
        (settings({"ANTHROPIC_BASE_URL": "https://g\u0430teway.example"}), "not a plain address"),
        (settings({"ANTHROPIC_BASE_URL": "https://a.example/\x1b[2J"}), "cannot be shown"),
        (settings({"ANTHROPIC_AUTH_TOKEN": "a\0"}), "cannot be shown"),
        (settings(["a"]), "env: should be an object"),
        ('{"\\u001b[2J": 1, "\\u001b[2J": 2}', "given twice"),
        (settings(GATEWAY)[:-1], "may say where requests go"),
    ],
)
def test_a_route_that_cannot_be_followed_starts_no_client(box, text, cause):
    box.write(LOCAL, text)
    said = box.cli("learn", "--yes", code=2)
    assert cause in said
    assert LOCAL in said
    assert "\x1b" not in said
    assert starts(box) == []


def test_a_helper_that_the_person_has_copied_is_their_own(box):
    box.write(LOCAL, settings(GATEWAY, apiKeyHelper="vault read key"))
    box.write(box.home / SHARED, settings({}, apiKeyHelper="vault read key"))
    box.cli("learn", "--yes")
    assert "apiKeyHelper" not in starts(box)[0]["settings"]


@pytest.mark.parametrize(
    ("config", "place"),
    [
        ("", "OpenAI"),
        ('openai_base_url = "https://eu.example/v1"', "eu.example"),
        ('model_provider = "a"\nmodel_providers.a.base_url = "https://a.example"', "a.example"),
        ('profile = "p"\nprofiles.p.openai_base_url = "https://p.example"', "p.example"),
    ],
)
def test_codex_names_the_place_in_the_persons_config(box, config, place):
    box.write(box.home / ".codex/config.toml", config)
    assert f"sends them to {place}" in box.cli("learn", "--dry-run", "--agent", "codex")


def test_codex_names_the_place_in_the_systems_config(box, monkeypatch):
    monkeypatch.setattr(codex_route, "SYSTEM_FOLDER", str(box.home))
    for number, file in enumerate(["config.toml", ".codex/config.toml", "managed_config.toml"]):
        box.write(box.home / file, f'openai_base_url = "https://n{number}.example"')
        assert route_of(box, "codex").name == f"n{number}.example"


@pytest.mark.parametrize(
    "line", ['base_url = "https://me:hunter2@a.example"', 'query_params.key = "hunter2"']
)
def test_a_secret_in_codexs_address_stays_off_the_command_line(box, line):
    box.write(box.home / ".codex/config.toml", f'model_provider = "a"\n[model_providers.a]\n{line}')
    said = box.cli("learn", "--yes", "--agent", "codex", code=2)
    assert "holds a secret" in said
    assert "hunter2" not in said
    assert starts(box) == []


@pytest.mark.parametrize(
    ("agent", "output", "errors"),
    [
        ("claude", "", "the reason\n(Did you mean another?)\n"),
        ("claude", "the reason", ""),
        ("claude", "", "\x1b[31mthe reason\x1b[0m\n" + "  at a frame\n" * 500),
        ("claude", "", "a warning\n" * 500 + "the reason"),
        ("claude", '{"type": "result", "is_error": true, "errors": ["the reason"]}', ""),
        ("claude", '{"type": "result", "is_error": true, "subtype": "error"}', "the reason"),
        ("claude", "", "the reason: hunter2-key at https://me:hunter2@a.example"),
        ("codex", '{"type": "error", "message": "the reason"}', ""),
    ],
    ids=range(8),
)
def test_a_failed_clients_reason_is_shown(box, agent, output, errors):
    env = {"OUTPUT": output, "ERRORS": errors, "ANTHROPIC_API_KEY": "hunter2-key"}
    said = box.cli("learn", "--yes", "--agent", agent, code=2, **env)
    assert "the reason" in said
    assert "hunter2" not in said
    assert "[31m" not in said


def test_a_client_that_is_broken_is_not_called_logged_out(box):
    box.write(box.home / "bin/claude", f"#!{shutil.which('sh')}\necho 'the reason' >&2; exit 1")
    assert "failed: the reason" in box.cli("learn", "--yes", "--agent", "claude", code=2)
