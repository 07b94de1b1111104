import pytest
from hypothesis import HealthCheck, settings

from tests.support.mcp_client import connected
from tests.support.sandbox import Sandbox

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

SLOW_MARKERS = ("client", "browser", "fault_loop", "packaging", "large")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help=f"also run those marked {', '.join(SLOW_MARKERS)}")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")
    if not (config.getoption("--all") or config.getoption("markexpr")):
        slow = {item for item in items if any(map(item.get_closest_marker, SLOW_MARKERS))}
        config.hook.pytest_deselected(items=list(slow))
        items[:] = [item for item in items if item not in slow]


@pytest.fixture(autouse=True)
def real_process(request, monkeypatch):
    monkeypatch.setattr(Sandbox, "starts_processes", bool(request.node.get_closest_marker("real_process")))


@pytest.fixture(autouse=True)
def scratch_home(tmp_path_factory, monkeypatch):
    """Nothing that runs in the test process can reach the real home either."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    for name in (
        "DD_HOOKS_HOME",
        "DD_HOOKS_DATA",
        "XDG_STATE_HOME",
        "XDG_DATA_HOME",
        "CLAUDE_PROJECT_DIR",
        "CLAUDE_CONFIG_DIR",
    ):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def box(tmp_path):
    return Sandbox(tmp_path)


@pytest.fixture
def agent(box):
    return box.agent()


@pytest.fixture
def tools(box):
    with connected(box) as client:
        yield client
