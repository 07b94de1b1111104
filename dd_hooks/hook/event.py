"""An event and its answer, in terms that no host owns."""

from __future__ import annotations

from dd_hooks.state.native import digest


class BadPayload(Exception):
    """The host sent something that is not an event. The message completes "the event ..."."""


class FileEdit:
    """A change to one file: its whole new `content`, or `replacements` of (old, new, everywhere)."""

    __slots__ = ("content", "existed", "moved_from", "path", "replacements", "text")

    def __init__(
        self,
        path: str,
        *,
        content: str | None = None,
        replacements: list[tuple[str, str, bool]] | None = None,
        text: str = "",
        moved_from: str = "",
    ) -> None:
        self.path, self.content, self.replacements = path, content, replacements or []
        self.moved_from = moved_from
        self.existed: bool | None = None  # set when it is known better than by looking now
        pieces = [piece for old, new, _ in self.replacements for piece in (new, old)]
        self.text = text or content or "\n".join(pieces)

    def applied_to(self, before: str | None) -> str | None:
        """The file's text afterwards, or None if that cannot be worked out."""
        if self.content is not None:
            return self.content.replace("\r\n", "\n").removeprefix("\ufeff")
        text = before or ""
        for old, new, everywhere in self.replacements:
            old, new = old.replace("\r\n", "\n"), new.replace("\r\n", "\n")
            if old not in text or (text and not old):
                return None
            text = text.replace(old, new, -1 if everywhere else 1)
        return text if self.replacements else None


class Call:
    """A tool call. An adapter fills in the parts that apply."""

    def __init__(self, tool: str, call_id: str) -> None:
        self.tool, self._id = tool, call_id
        self.reads: list[str] = []
        self.search: tuple[str, str] | None = None  # the pattern, and where
        self.edits: list[FileEdit] = []
        self.command = ""
        self.folder = ""  # where the command runs, if not in the event's cwd
        self.powershell = False
        self.background = False
        # Known only afterwards
        self.failed = False
        self.original: str | None = None  # the edited file as the tool found it
        self.task = ""  # the id under which the command goes on in the background
        self.milliseconds = 0  # how long it ran, without the wait for permission
        self.result: object = None  # what one of our own tools answered

    @property
    def identity(self) -> str:
        """The same for a call and its exact repeat."""
        return digest(
            self.tool, self.command, *(part for edit in self.edits for part in (edit.path, edit.text))
        )

    @property
    def id(self) -> str:
        return self._id or self.identity


class Event:
    """`moment` is start, prompt, before, after, stop or end."""

    def __init__(self, name: str, moment: str, session: str, cwd: str) -> None:
        self.name, self.moment, self.session = name, moment, session
        self.cwd = self.started_in = cwd
        self.agent = ""  # a subagent's id
        self.source = ""  # why a session started or ended
        self.prompt = ""
        self.is_notice = False  # the prompt is the host's news of a background task
        self.scope = "local"  # which registration sent it
        self.attended = False
        self.carries_context = True
        self.counts_bytes = False  # the host's limit on context is in UTF-8 bytes
        self.cwd_wanders = False  # a call's `cwd` is its own, and nothing says where the session started
        self.call = Call("", "")


class Answer:
    """`decision` is empty, or deny, ask or continue."""

    __slots__ = ("context", "decision", "message", "reason", "summary")

    def __init__(self, context: str = "", decision: str = "", reason: str = "") -> None:
        self.context, self.decision, self.reason = context, decision, reason
        self.message = ""  # for the person
        self.summary = ""  # a denial's reason in one line
