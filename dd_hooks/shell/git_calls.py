"""What a `git` or `gh` command asks for."""

from __future__ import annotations

from dd_hooks.engine.phrases import base_name
from dd_hooks.shell.options import Options
from dd_hooks.shell.programs import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.shell.model import Command

_GIT = Program("other", "-C -c --git-dir --work-tree --namespace").ready()
_GH_VALUED = """-R --repo -t --title -b --body -F --body-file -B --base -H --head -l --label -a --assignee
    -r --reviewer -m --milestone -p --project -T --template"""
_GH = Program("other", _GH_VALUED).ready()
_NEW_BRANCH = ["-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan"]
# The flags that take a value, for the verbs whose operands matter.
_VALUED = {
    "push": "-o --push-option --repo --receive-pack --exec",
    "checkout": " ".join(_NEW_BRANCH),
    "switch": " ".join(_NEW_BRANCH),
    "commit": "-m -F --file -C -c --author --date --trailer -t --template --cleanup --fixup --squash",
    "stash": "-m",
    "rebase": "--onto -s --strategy -X --strategy-option -x --exec",
    "worktree": "-b -B --reason",
    "clone": "-b --branch -o --origin -c --config --depth --filter --reference",
    "init": "-b --initial-branch",
    "merge": "-m -s -X",
}
_BRINGING = ("checkout", "switch", "merge", "rebase", "pull", "cherry-pick", "reset", "push")


class GitCall:
    def __init__(self, command: Command, start: int) -> None:
        words = command.words[start + 1 :]
        self.is_gh = base_name(command.words[start].value) == "gh"
        self.own_options = Options(_GH if self.is_gh else _GIT, words, stop_at_operand=not self.is_gh)
        rest = self.own_options.operands if self.is_gh else words[self.own_options.used :]
        self.verb = rest[0].value if rest else ""
        self.options = Options(Program("other", _VALUED.get(self.verb, "")).ready(), rest[1:])
        self.operands = [word.value for word in self.options.operands]

    @classmethod
    def of(cls, command: Command) -> GitCall | None:
        for at in command.programs:
            if at < len(command.words) and base_name(command.words[at].value) in ("git", "gh"):
                return cls(command, at)
        return None

    @property
    def only_deletes(self) -> bool:
        """A push that sends no code."""
        refspecs = self.operands[1:]
        has_no_source = bool(refspecs) and all(each.startswith(":") and each != ":" for each in refspecs)
        return self.verb == "push" and (self.options.has("-d", "--delete") or has_no_source)

    @property
    def stashes(self) -> int:
        """1 if it puts changes aside, and -1 if it brings some back."""
        if self.verb != "stash":
            return 0
        action = self.operands[0] if self.operands and self.options.dashes != 0 else "push"
        return {"push": 1, "save": 1, "pop": -1, "apply": -1}.get(action, 0)

    @property
    def new_branch(self) -> str:
        names = self.options.values(_NEW_BRANCH) if self.verb in ("checkout", "switch") else []
        return names[0].value if names else ""

    @property
    def new_worktree(self) -> str:
        """The path that `git worktree add` is given."""
        adds_one = self.verb == "worktree" and self.operands[:1] == ["add"] and len(self.operands) > 1
        return self.operands[1] if adds_one else ""

    @property
    def prints_branch(self) -> bool:
        """It prints the name of the current branch."""
        if self.verb == "branch":
            return self.options.has("--show-current")
        if self.verb == "rev-parse" and not self.options.has("--abbrev-ref", "--symbolic-full-name"):
            return False
        return self.verb in ("rev-parse", "symbolic-ref") and self.operands in (["HEAD"], ["@"])

    @property
    def checks_out(self) -> bool:
        """Another commit, or another commit's files."""
        if self.is_gh:
            return [self.verb, *self.operands[:1]] == ["pr", "checkout"]
        return self.verb in ("checkout", "switch") and bool(self.operands) and self.options.dashes != 0

    @property
    def branches_taken_from(self) -> list[str]:
        if self.is_gh or self.verb not in _BRINGING:
            return []
        bases = [word.value for word in self.options.values(["--onto"])]
        return [each.removeprefix("+").partition(":")[0] for each in bases + self.operands]
