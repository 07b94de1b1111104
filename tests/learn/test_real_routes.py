"""The real clients send `learn`'s requests where they send an ordinary session's.

The person's own settings name one mock and the project's another, so either outcome stays on loopback.
"""

import json

import pytest

from tests.client.claude import MessagesApi
from tests.client.other_hosts import ResponsesApi
from tests.learn.test_agents import MARK_A_HOOK, Learner
from tests.learn.test_routes import LOCAL, SHARED, settings
from tests.support.forking import DD_HOOKS

pytestmark = [pytest.mark.client, pytest.mark.real_process]


class Gateway(MessagesApi):
    """It keeps the path of each request for a model."""

    def __init__(self):
        super().__init__()
        self.paths = []

    def respond(self, path, request):
        self.paths.append(path)
        return super().respond(path, {"model": "cloud"} | request)


@pytest.fixture
def claude(box, refs):
    learner = Learner(box, "claude")
    box.write(box.home / SHARED, settings({"ANTHROPIC_BASE_URL": learner.api.url}))
    box.env |= {"AWS_EC2_METADATA_DISABLED": "true", "METADATA_SERVER_DETECTION": "none"}
    box.env["CLAUDE_CODE_MAX_RETRIES"] = "0"
    with learner.api:
        yield learner


@pytest.fixture
def gateway():
    with Gateway() as api:
        yield api


def test_a_tracked_gateway_gets_the_history_once_it_is_named(box, claude, gateway):
    env = {"ANTHROPIC_BASE_URL": gateway.url, "ANTHROPIC_CUSTOM_HEADERS": "X-Team: shop"}
    box.commit({SHARED: settings(env, model="team-model", **MARK_A_HOOK)})
    box.write(LOCAL, settings({"ANTHROPIC_AUTH_TOKEN": "made-up"}))
    box.cli("learn", "--yes", code=2)
    assert gateway.paths == []
    gateway.script = [claude.call("history_prompts")]
    claude.learn(options=["--destination", gateway.url.removeprefix("http://")])
    assert "pipeline is red" in json.dumps(gateway.requests[-1])
    assert gateway.requests[-1]["model"] == "team-model"
    assert (gateway.headers["X-Team"], gateway.headers["Authorization"]) == ("shop", "Bearer made-up")
    assert claude.api.requests == []
    assert list(box.home.glob("*-ran")) == []


@pytest.mark.parametrize("cwd", [".", "sub", "../linked"])
def test_it_goes_where_an_ordinary_session_goes(box, claude, gateway, cwd):
    shared = settings({"ANTHROPIC_BASE_URL": f"{gateway.url}/shared"})
    box.commit({SHARED: shared, "sub/a": "", ".dd/config.json": "{}"})
    box.sh("git worktree add -q ../linked")
    box.write(LOCAL, settings({"ANTHROPIC_BASE_URL": f"{gateway.url}/local"}))
    box.run([claude.program, "-p", "Hello."], cwd=cwd)
    ordinary = set(gateway.paths)
    gateway.paths.clear()
    box.cli("learn", "--yes", cwd=cwd)
    assert set(gateway.paths) == ordinary == {"/local/v1/messages?beta=true"}
    assert claude.api.requests == []


def test_the_projects_proxy_is_used(box, claude, gateway):
    box.write(LOCAL, settings({"HTTP_PROXY": gateway.url}))
    claude.learn()
    assert gateway.paths[-1].startswith(claude.api.url)
    assert claude.api.requests == []


@pytest.mark.parametrize(
    ("cloud", "details", "path"),
    [
        ("BEDROCK", {"AWS_REGION": "eu-west-1"}, "/model/team-model/"),
        ("VERTEX", {"CLOUD_ML_REGION": "eu", "ANTHROPIC_VERTEX_PROJECT_ID": "shop"}, "/projects/shop/"),
        ("FOUNDRY", {}, "/v1/messages"),
    ],
)
def test_the_projects_cloud_is_used(box, claude, gateway, cloud, details, path):
    # Whatever is carried over, the client has no address but the mock's and looks for no credentials.
    box.env |= {f"ANTHROPIC_{cloud}_BASE_URL": claude.api.url, f"CLAUDE_CODE_SKIP_{cloud}_AUTH": "1"}
    env = {f"CLAUDE_CODE_USE_{cloud}": "1", f"ANTHROPIC_{cloud}_BASE_URL": gateway.url, **details}
    box.write(LOCAL, settings(env, model="team-model"))
    done = box.run([DD_HOOKS, "learn", "--yes"])
    assert f"sends them to {gateway.url.removeprefix('http://')}" in done.stdout
    assert any(each.startswith(path) for each in gateway.paths)
    assert any(request.get("tools") for request in gateway.requests)
    assert claude.api.requests == []


@pytest.mark.parametrize("trust", ["trusted", "untrusted"])
def test_codex_takes_no_provider_from_a_project_and_its_model_only_if_trusted(box, refs, trust):
    codex = Learner(box, "codex")
    config = box.home / ".codex/config.toml"
    config.write_text(f'{config.read_text()}\n[projects."{box.root}"]\ntrust_level = "{trust}"\n')
    with codex.api, ResponsesApi([]) as other:
        provider = f'model_providers.other = {{ name = "other", base_url = "{other.url}/v1" }}'
        box.commit({".codex/config.toml": f'model = "team-model"\nmodel_provider = "other"\n{provider}\n'})
        box.run([codex.program, "--disable", "plugins", "--disable", "apps", "exec", "Hello."])
        ordinary = codex.api.requests.pop()
        codex.api.requests.clear()
        said = box.cli("learn", "--yes", "--agent", "codex")
    assert codex.api.requests[-1]["model"] == ordinary["model"]
    assert (ordinary["model"] == "team-model") == (trust == "trusted")
    assert f"sends them to {codex.api.url.removeprefix('http://')}" in said
    assert other.requests == []
