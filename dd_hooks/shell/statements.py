"""Turning the grammar's tree into the pipelines that bash would run, in order.

The tree differs from bash in two ways: a redirect hangs on the whole list or pipeline before it, and whatever
follows a heredoc on its line hangs inside that heredoc. Flattening first and grouping afterwards undoes both.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
COMPOUNDS = (
    *("subshell", "compound_statement", "do_group", "function_definition", "c_style_for_statement"),
    *("while_statement", "if_statement", "elif_clause", "else_clause", "case_statement", "case_item"),
)
_GROUPS = ("list", "pipeline", "negated_command", "redirected_statement", "variable_assignments")
_STATEMENTS = (*_GROUPS, *COMPOUNDS, "command", "for_statement", "test_command", "declaration_command")
_PIPES = ("|", "|&")
_ENDINGS = (";", "&&", "||")


class Stage:
    """A command or a compound with its redirects. Redirects may stand alone."""

    __slots__ = ("node", "redirects")

    def __init__(self, node: Node | None) -> None:
        self.node = node
        self.redirects: list[Node] = []


class Pipeline:
    __slots__ = ("background", "is_negated", "joint", "stages")

    def __init__(self, joint: str) -> None:
        self.joint = joint  # `&&` or `||`, if one stands before it
        self.stages: list[Stage] = []
        self.background = self.is_negated = False


class Sequence:
    def __init__(self, nodes: list[Node]) -> None:
        self.pipelines: list[Pipeline] = []
        self.comments: list[Node] = []
        self._heredocs: list[Node] = []
        self._operator = ""
        # A stack, since a list of ten thousand commands is a tree ten thousand deep.
        pending = nodes[::-1]
        while pending:
            pending += self._take(pending.pop())[::-1]

    def heredoc_bodies(self) -> dict[int, Node]:
        """By the start of each heredoc. The tree gives the first body to the last heredoc of a line."""
        in_order_of_bodies = sorted(self._heredocs, key=lambda node: node.end_byte)
        bodies = {}
        for heredoc, holder in zip(self._heredocs, in_order_of_bodies, strict=True):
            for child in holder.children:
                if child.type == "heredoc_body":
                    bodies[heredoc.start_byte] = child
        return bodies

    def _take(self, node: Node) -> list[Node]:
        """Place one node, and give the nodes within it that come next."""
        kind = node.type
        if kind in _GROUPS:
            children = node.children
            if children and children[0].type in REDIRECTS:
                self._add(Stage(None))
            return children
        if kind in REDIRECTS:
            if not self.pipelines:
                self._add(Stage(None))
            self.pipelines[-1].stages[-1].redirects.append(node)
            if kind != "heredoc_redirect":
                return []
            self._heredocs.append(node)
            following = (*_STATEMENTS, *REDIRECTS, *_PIPES, *_ENDINGS, "&")
            return [child for child in node.children if child.type in following]
        if kind == "comment":
            self.comments.append(node)
        elif node.is_named:
            self._add(Stage(node))
        else:
            self._operator = kind
            if kind == "&":
                self._send_to_background()
        return []

    def _add(self, stage: Stage) -> None:
        if self._operator not in _PIPES or not self.pipelines:
            self.pipelines.append(Pipeline(self._operator if self._operator in ("&&", "||") else ""))
            self.pipelines[-1].is_negated = self._operator == "!"
        self.pipelines[-1].stages.append(stage)
        self._operator = ""

    def _send_to_background(self) -> None:
        """`&` takes the whole of `a && b`."""
        for pipeline in reversed(self.pipelines):
            pipeline.background = True
            if not pipeline.joint:
                return
