import pytest

from tests.learn.team import set_up_team
from tests.support.mcp_client import connected


@pytest.fixture
def refs(box):
    return set_up_team(box)


@pytest.fixture
def tools(box, refs):
    with connected(box, arguments=("mcp", "--learn", "--from", "../transcripts")) as client:
        yield client
