"""Other spellings of one command, so that a phrase need name only one of them."""

from __future__ import annotations

from dd_hooks.engine.actions import Invocation
from dd_hooks.engine.phrases import base_name, is_flag

# Flags that mean the same are joined by commas.
_FLAGS = {
    "git push": "-f,--force -u,--set-upstream -d,--delete -n,--dry-run",
    "git commit": "-n,--no-verify -a,--all -m,--message -s,--signoff",
    "git add": "-A,--all -f,--force -p,--patch",
    "git branch": "-d,--delete -f,--force -m,--move",
    "git tag": "-d,--delete -f,--force",
    "git clean": "-f,--force -n,--dry-run",
    "git checkout": "-f,--force",
    "git switch": "-f,--force -c,--create",
    "git rebase": "-i,--interactive",
    "git pull": "-r,--rebase",
    "gh": "-R,--repo",
    "gh merge": "-s,--squash -r,--rebase -d,--delete-branch",
    "rm": "-r,-R,--recursive -f,--force",
    "cp": "-r,-R,--recursive -f,--force",
    "chmod": "-R,--recursive",
    "chown": "-R,--recursive",
    "sed": "-i,--in-place",
    "curl": "-k,--insecure -X,--request",
    "npm": "-g,--global -D,--save-dev -f,--force",
    "pnpm": "-g,--global -D,--save-dev -r,--recursive",
    "yarn": "-D,--dev",
    "pip": "-U,--upgrade -e,--editable -r,--requirement",
    "kubectl": "-n,--namespace -A,--all-namespaces",
    "helm": "-n,--namespace",
    "docker down": "-v,--volumes",
    "docker-compose down": "-v,--volumes",
    "docker prune": "-a,--all -f,--force",
    "docker rm": "-f,--force",
    "pytest": "-x,--exitfirst",
}
# Flags that take a value, and mean the same before and after any subcommand.
_MOVABLE = {"kubectl": "-n --namespace --context", "helm": "-n --namespace --kube-context"}
_NODE_VERBS = "add,install,i remove,rm,uninstall,un update,up,upgrade"
# The verbs that take packages, likewise.
_MANAGERS = {
    **dict.fromkeys(("npm", "pnpm", "bun"), _NODE_VERBS),
    "yarn": "add remove up,upgrade",
    **dict.fromkeys(("pip", "pipx", "gem", "brew", "conda"), "install uninstall"),
    **dict.fromkeys(("uv", "poetry", "cargo", "bundle"), "add remove install uninstall"),
    **dict.fromkeys(("apt", "apt-get", "dnf"), "install remove"),
    "go": "get install",
    "composer": "require remove",
}
_WITHOUT_RUN = {"npm": ("test", "start", "stop", "restart")}  # pnpm, yarn and bun run any script so
_MAKES_VALUED_FLAGS = "-C -f -I -o -W --directory --file --makefile --include-dir --eval".split()
_MOST_PACKAGES = 50


def other_spellings(command: Invocation) -> list[Invocation]:
    spellings = []
    for at in command.programs:
        if at < len(command.words):
            rest = [word for word in command.words[at + 1 :] if not word.startswith("+")]  # cargo +nightly
            for program in _names(command.words[at]):
                arguments = _with_other_flags(program, rest)
                others = [*_of_a_manager(program, arguments), *_of_make(program, arguments)]
                others += _with_options_moved(program, arguments)
                spellings += [[program, *each] for each in (arguments, *others)]
    return [Invocation(words) for words in spellings if words != command.words]


def _names(program: str) -> list[str]:
    """As typed, then with less and less of its version: python3.11, python3, python."""
    names = [base_name(program)]
    if "@" in program[1:]:
        names += [program[: program.rindex("@")], base_name(program[: program.rindex("@")])]
    while (shorter := names[-1].rstrip("0123456789").rstrip(".-")) and shorter != names[-1]:
        names.append(shorter)
    return names


def _with_other_flags(program: str, arguments: list[str]) -> list[str]:
    """With `--flag=value` as two words, and each flag's other spellings at the end."""
    words = []
    for word in arguments:
        words += word.split("=", 1) if word.startswith("--") else [word]
    given = set(words)
    for word in words:
        if is_flag(word) and word[1:].isalpha():
            given.update(f"-{letter}" for letter in word[1:])
    known = [_FLAGS.get(program, ""), *(_FLAGS.get(f"{program} {word}", "") for word in words[:6])]
    groups = [group.split(",") for flags in known for group in flags.split()]
    return words + [flag for group in groups if given & set(group) for flag in group if flag not in given]


def _with_options_moved(program: str, arguments: list[str]) -> list[list[str]]:
    """In front of each of the first few other words: `-n prod delete pod` as `delete -n prod pod`."""
    movable = _MOVABLE.get(program, "").split()
    own = arguments[: arguments.index("--")] if "--" in arguments else arguments
    spellings = []
    for at in range(len(own) - 1):
        if own[at] in movable and not is_flag(own[at + 1]):
            option, rest = own[at : at + 2], arguments[:at] + arguments[at + 2 :]
            spellings += [[*rest[:place], *option, *rest[place:]] for place in range(min(len(rest), 8) + 1)]
    return spellings


def _of_make(program: str, arguments: list[str]) -> list[list[str]]:
    """Each target by itself: `make fmt lint` does what `make lint` does."""
    if program not in ("make", "gmake"):
        return []
    targets = [
        word
        for previous, word in zip(["", *arguments], arguments, strict=False)
        if not (is_flag(word) or "=" in word or previous in _MAKES_VALUED_FLAGS)
    ]
    rest = [word for word in arguments if word not in targets]
    return [[target, *rest] for target in targets]


def _of_a_manager(program: str, arguments: list[str]) -> list[list[str]]:
    if program not in _MANAGERS:
        return []
    flags = list(filter(is_flag, arguments))
    operands = [word for word in arguments if not is_flag(word)]
    for at, verb in enumerate(operands[:3]):  # `uv pip install`, `pnpm --filter web add`
        if operands[at - 1 : at] == ["run"]:
            break
        for group in (group.split(",") for group in _MANAGERS[program].split()):
            if verb in group:
                typed = operands[at + 1 :][:_MOST_PACKAGES]
                packages = dict.fromkeys([*typed, *map(_without_version, typed)])
                verbs = group if packages or verb == "add" else [each for each in group if each != "add"]
                endings = [[package] for package in packages] or [[]]
                lead = [word for word in operands[:at] if word in ("pip", "tool", "global")]
                return [[*lead, each, *ending, *flags] for each in verbs for ending in endings]
    return _of_a_script(program, operands, flags) if program in ("npm", "pnpm", "yarn", "bun") else []


def _of_a_script(program: str, operands: list[str], flags: list[str]) -> list[list[str]]:
    script = operands[1:] if operands[:1] in (["run"], ["run-script"]) else operands
    if script[:1] == ["t"]:
        script = ["test", *script[1:]]
    if not script or script[0] not in _WITHOUT_RUN.get(program, script):
        return [["run", *script, *flags]] if script != operands else []
    return [["run", *script, *flags], [*script, *flags]]


def _without_version(package: str) -> str:
    ends = [at for at, char in enumerate(package) if at and char in "@=<>~![:"]
    return package[: ends[0]] if ends else package
