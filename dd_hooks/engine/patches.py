"""The patches that OpenAI's models write in place of edits, whichever host runs them."""

from __future__ import annotations

from dd_hooks.engine.call import FileEdit

_FILE_HEADERS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ")
_MOVE = "*** Move to: "


def patch_edits(patch: str) -> list[FileEdit]:
    files: list[list[str]] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        if line.startswith(_FILE_HEADERS):
            files.append([line])
        elif files and not line.startswith("*** End"):
            files[-1].append(line)
    return [_file_edit(header, lines) for header, *lines in files]


def _file_edit(header: str, lines: list[str]) -> FileEdit:
    path, moved_from = header.partition(": ")[2].strip(), ""
    if header.startswith("*** Add"):
        return FileEdit(path, content="".join(line[1:] + "\n" for line in lines if line.startswith("+")))
    if header.startswith("*** Delete"):
        edit = FileEdit(path)
        edit.deletes = True
        return edit
    if lines and lines[0].startswith(_MOVE):
        path, moved_from = lines.pop(0).removeprefix(_MOVE).strip(), path
    hunks = [hunk.split("\n")[1:] for hunk in "\n".join(["", *lines]).rstrip("\n").split("\n@@")]
    replacements = [(_side(hunk, "+"), _side(hunk, "-"), False) for hunk in hunks if hunk]
    changed = "\n".join(line[1:] for line in lines if line.startswith(("+", "-")))
    return FileEdit(path, replacements=replacements, text=changed, moved_from=moved_from)


def _side(hunk: list[str], without: str) -> str:
    return "\n".join(line[1:] for line in hunk if not line.startswith(without))
