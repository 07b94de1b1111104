"""What was done to a file."""

from __future__ import annotations


class FileChange:
    """What one call did to one file. A text is None where the file was absent or binary."""

    __slots__ = ("after", "before", "from_git", "is_by_product", "is_named", "kinds", "moved_from")

    def __init__(
        self,
        before: str | None,
        after: str | None,
        kinds: tuple[str, ...],
        from_git: list[tuple[str | None, str | None]] | None = None,
    ) -> None:
        self.before, self.after, self.kinds = before, after, kinds
        self.from_git = from_git or []  # differences that git brought during the call
        self.is_named = True  # by the call, as opposed to changed by a program unannounced
        self.is_by_product = False  # git ignores it, and a program changed it unannounced
        self.moved_from = ""  # then `before` is that file's text


class ChangedFile:
    """One author's changes to a file, in order. Whatever lies between them, or after them, others did."""

    __slots__ = ("changes", "current", "path")

    def __init__(self, path: str, changes: list[FileChange], current: str | None) -> None:
        self.path, self.changes, self.current = path, changes, current

    @classmethod
    def by(cls, path: str, change: FileChange) -> ChangedFile:
        return cls(path, [change], change.after)


def kinds_of_change(*, whole: bool, existed: bool) -> tuple[str, ...]:
    """Replacing a file is a write, and an edit too if it exists."""
    if whole:
        return ("write", "edit") if existed else ("write",)
    return ("edit",) if existed else ("edit", "write")
