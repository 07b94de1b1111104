"""Reading many files of a commit at once."""

from dd_hooks.state import git
from dd_hooks.state.folder import state_folder
from dd_hooks.state.project import find_project


def test_a_listing_of_the_tree_gives_what_single_look_ups_do(box, monkeypatch):
    names = ["src/a.py", "src/é b.py", "src/deep/t\tab.py", "src/line\nend.py"]
    box.commit({f"app/{name}": name for name in [*names, ".dd/config.json"]} | {"src/a.py": "outside"})
    asked = git.Git(find_project(str(box.root / "app"), state_folder(box.env)), box.env, 30)
    wanted = [("HEAD", name) for name in [*names, "src/new.py", "src/deep"]]
    singly = asked.contents(wanted)
    monkeypatch.setattr(git, "_MANY_PATHS", 0)
    assert asked.contents(wanted) == singly == {("HEAD", name): name.encode() for name in names}
    assert asked.contents([("nowhere", "src/a.py")]) == {}
