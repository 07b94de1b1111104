import pytest


@pytest.fixture
def leads(box):
    """Gives the leads from the transcripts that a test has written."""
    box.commit({"a.py": "a"})
    (box.root.parent / "transcripts").mkdir()
    return lambda *flags: box.json("suggest", "../transcripts", *flags)
