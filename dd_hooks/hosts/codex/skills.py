"""Codex has no tool for skills. The person names one as `$name`, and the agent reads its file."""

_READERS = ("cat", "sed", "head", "nl", "Get-Content")
_FILE = "/SKILL.md"


def skill_named_in(prompt: str) -> str:
    for word in prompt.split():
        # The editor sends `[$name](path)`. `$HOME` and `$5` are no skills.
        word = word.lstrip("[(").partition("]")[0].rstrip(".,;:!?)")
        if word.startswith("$") and word[1:2].islower():
            return word[1:]
    return ""


def skill_read_by(command: str) -> str:
    path, found, _ = command.replace("\\", "/").partition(_FILE)
    reading = path.replace(";", "\n").replace("&&", "\n").rpartition("\n")[2].split()
    if not (found and reading and reading[0] in _READERS) or ">" in path or "-i" in reading:
        return ""
    return reading[-1].rpartition("/")[2].lstrip("'\"")
