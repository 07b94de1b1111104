import os
import sys
from types import SimpleNamespace

import click.core
import pytest

from dd_hooks.__main__ import main


def test_a_glob_is_stored_as_it_was_typed_on_windows(box, monkeypatch):
    box.commit({"docs/only.md": ""})
    monkeypatch.chdir(box.root)
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    words = [
        "--title",
        "Leave the manual alone",
        "--body",
        "It is generated.",
        "--not-derivable",
        "No header.",
    ]
    monkeypatch.setattr(sys, "argv", ["dd-hooks", "add", *words, "--protect", "docs/*.md"])
    with pytest.raises(SystemExit) as ended:
        main()
    assert ended.value.code == 0
    (memory,) = box.stored().values()
    assert memory["check"]["if_touched"] == ["docs/*.md"]
