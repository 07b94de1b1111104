"""Following a script from command to command, with its folders, variables, pipes and redirects."""

from __future__ import annotations

import os
import time

from dd_hooks.shell.dispatch import Dispatch
from dd_hooks.shell.expansion import Expansion, decoded
from dd_hooks.shell.grammar import TooComplex, parse
from dd_hooks.shell.model import UNKNOWN, Command, Script, Stream, Token, Word, hide_status
from dd_hooks.shell.statements import COMPOUNDS, REDIRECTS, Sequence
from dd_hooks.shell.use import Files, send_to_background

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tree_sitter import Node

    from dd_hooks.shell.model import Line, Scope
    from dd_hooks.shell.statements import Stage

    # Follows text that is handed to a shell. The last three are the deadline, the depth and "is PowerShell".
    FollowScript = Callable[[Line, str, Scope, float, int, bool], Stream | None]

_DEEPEST = 40
_MOST_COMMANDS = 2000
MOST_ROUNDS = 50  # of one loop


class Walker:
    """Follows one script. Text that it hands to a shell gets a walker of its own."""

    def __init__(self, line: Line, text: str, deadline: float, follow: FollowScript, depth: int = 0) -> None:
        self._line = line
        self._deadline = deadline
        self._follow = follow
        self._depth = depth
        self._source = text.encode("utf-8", "replace")
        self._tokens: list[Token] = []
        self._functions: dict[str, list[Node]] = {}
        self._heredoc_bodies: dict[int, Node] = {}

    def walk(self, scope: Scope) -> Stream | None:
        self._line.scripts.append(Script(self._source, (0, len(self._source)), self._tokens))
        root = parse(self._source, self._deadline)
        self._line.writes_unnamed |= root.has_error
        return self._sequence([root] if root.type == "ERROR" else root.children, scope, None)

    def _run_script(self, text: str, scope: Scope, is_powershell: bool = False) -> Stream | None:
        return self._follow(self._line, text, scope, self._deadline, self._depth + 1, is_powershell)

    def _sequence(self, nodes: list[Node], scope: Scope, stdin: Stream | None) -> Stream | None:
        self._depth += 1
        check_limits(self._line, self._depth, self._deadline)
        sequence = Sequence(nodes)
        self._heredoc_bodies |= sequence.heredoc_bodies()
        self._tokens += [
            Token("", (node.start_byte, node.end_byte), prose=True) for node in sequence.comments
        ]
        outputs, earlier_folder, unchained = [], scope.cwd, len(self._line.commands)
        deciding: list[Command] = []  # the status of the pipeline before is theirs
        job_scope = scope
        for pipeline in sequence.pipelines:
            folder, first = scope.cwd, len(self._line.commands)
            if pipeline.joint != "&&":
                hide_status(self._line.commands[unchained:])
                unchained = len(self._line.commands)
            if pipeline.background:
                if not pipeline.joint:  # all of `a && b &` runs in one subshell
                    job_scope = scope.copy()
                outputs.append(self._job(pipeline.stages, job_scope))
            elif pipeline.joint == "||" and folder != earlier_folder:
                outputs.append(self._after_failed_cd(pipeline.stages, scope, earlier_folder))
            else:
                outputs.append(self._pipeline(pipeline.stages, scope, stdin))
            commands = self._line.commands[first:]
            for command in commands:
                command.is_conditional |= pipeline.joint == "&&"
                command.after_failure_of += deciding if pipeline.joint == "||" else []
            deciding = [] if pipeline.is_negated else [each for each in commands if not each.hides_status]
            earlier_folder = folder
        self._depth -= 1
        return _joined(outputs)

    def _job(self, stages: list[Stage], scope: Scope) -> Stream | None:
        first, first_command = len(self._line.effects), len(self._line.commands)
        output = self._pipeline(stages, scope, None)
        send_to_background(self._line, first_command, first)
        return output

    def _after_failed_cd(self, stages: list[Stage], scope: Scope, start: str | None) -> Stream | None:
        """`cd a || cd b` ends in `b` only if there is no `a`."""
        own = scope.copy()
        own.cwd = start
        output = self._pipeline(stages, own, None)
        if own.cwd != start and scope.cwd and not os.path.isdir(scope.cwd):
            scope.cwd = own.cwd
        return output

    def _pipeline(self, stages: list[Stage], scope: Scope, stdin: Stream | None) -> Stream | None:
        if len(stages) == 1:
            return self._stage(stages[0], scope, stdin, [])
        commands: list[Command] = []
        first = len(self._line.commands)
        for stage in stages:
            hide_status(self._line.commands[first:])
            stdin = self._stage(stage, scope.copy(), stdin, commands) or Stream()
        self._line.pipelines.append(commands)
        return stdin

    def _stage(
        self, stage: Stage, scope: Scope, stdin: Stream | None, pipeline: list[Command]
    ) -> Stream | None:
        check_limits(self._line, self._depth, self._deadline)
        node, redirects = stage.node, stage.redirects
        command, files = Command([], [], scope.copy()), Files(self._line, scope.copy())
        command.effects_before = len(self._line.effects)
        simple = node is not None and node.type in ("command", "declaration_command", "unset_command")
        if node is not None and simple:
            redirects = self._arguments(node, command, scope) + redirects
        targets: list[tuple[str, Word, bool]] = []
        for redirect in redirects:
            stdin = self._redirect(redirect, command, files, targets) or stdin
        output = None
        if simple:
            output = Dispatch(self._line, command, self._run_script).run(command.words, 0, scope, stdin)
            self._call_functions(command, scope)
        elif node is not None:
            output = self._compound(node, command, scope, stdin)
        if command.tokens:
            self._line.commands.append(command)
            pipeline.append(command)
        for kind, word, takes_output in targets:
            files.change(kind, [word], output if takes_output else None)
        return None if any(takes_output for _, _, takes_output in targets) else output

    def _arguments(self, node: Node, command: Command, scope: Scope) -> list[Node]:
        """Fill in a simple command's words, and give the redirects that stand among them."""
        redirects = []
        for child in node.children:
            if child.type in REDIRECTS:
                redirects.append(child)
            elif child.type == "variable_assignment":
                # In front of a command, it holds for that command only.
                self._assign(child, command, scope.copy() if node.type == "command" else scope)
            elif child.type == "subshell":
                self._sequence([child], scope, None)
            else:
                command.words += self._words(child, command, scope)
        return redirects

    def _compound(self, node: Node, command: Command, scope: Scope, stdin: Stream | None) -> Stream | None:
        kind = node.type
        if kind == "for_statement":
            return self._loop(node, scope, stdin)
        if kind == "function_definition":
            return self._define(node, scope, stdin)
        if kind in COMPOUNDS:
            return self._sequence(node.children, scope.copy() if kind == "subshell" else scope, stdin)
        if kind == "variable_assignment":
            self._assign(node, command, scope)
        elif kind == "ERROR":
            from dd_hooks.shell.rough import follow_roughly

            follow_roughly(self._line, decoded(self._source, node.start_byte, node.end_byte), scope)
        else:  # a test or a `case` subject: only its substitutions run
            self._expansion(node, scope).value()
        return None

    def _define(self, node: Node, scope: Scope, stdin: Stream | None) -> Stream | None:
        first = len(self._line.commands)
        output = self._sequence(node.children, scope.copy(), stdin)
        for command in self._line.commands[first:]:
            command.is_only_defined = True
        if (name := node.child_by_field_name("name")) and (body := node.child_by_field_name("body")):
            self._functions[decoded(self._source, name.start_byte, name.end_byte)] = [body]
        return output

    def _call_functions(self, command: Command, scope: Scope) -> None:
        """A program that we do not know, such as `retry`, may call one that it is given."""
        for at, word in enumerate(command.words):
            if word.value in self._functions and (at in command.programs or command.role == "other"):
                body = self._functions.pop(word.value)  # so that recursion ends
                self._sequence(body, scope.copy(), None)
                self._functions[word.value] = body

    def _loop(self, node: Node, scope: Scope, stdin: Stream | None) -> Stream | None:
        variable, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        if variable is None or body is None:
            return None
        words = [
            w for value in node.children_by_field_name("value") for w in self._expansion(value, scope).words()
        ]
        values = [value for word in words for value in scope.expand(word)] or [UNKNOWN]
        if len(values) > MOST_ROUNDS:
            values[MOST_ROUNDS:] = [UNKNOWN]
        outputs = []
        for value in values:
            scope.variables[decoded(self._source, variable.start_byte, variable.end_byte)] = value
            outputs.append(self._sequence([body], scope, stdin))
        return _joined(outputs)

    def _assign(self, node: Node, command: Command, scope: Scope) -> None:
        expansion, value_node = self._expansion(node, scope), node.child_by_field_name("value")
        value = expansion.value(value_node) if value_node else ""
        token = expansion.token
        name = token.typed.partition("=")[0]
        scope.variables[name.rstrip("+")] = value if name.isidentifier() else UNKNOWN
        if " " in value and value_node:  # a sentence that is stored runs, if at all, where it is used
            token.nested.append((len(name) + 1, len(token.typed)))
            self._tokens.append(Token("", (value_node.start_byte, value_node.end_byte), prose=True))
        command.tokens.append(token)

    def _redirect(
        self, node: Node, command: Command, files: Files, targets: list[tuple[str, Word, bool]]
    ) -> Stream | None:
        """Note the files that a redirect writes in `targets`, and give what it feeds in."""
        if node.type == "heredoc_redirect":
            return self._heredoc(node, command, files.scope)
        operands = [child for child in node.named_children if child.type not in ("file_descriptor", "ERROR")]
        end = operands[0].start_byte if operands else node.end_byte
        operator = decoded(self._source, node.start_byte, end)
        if not operands:
            return None
        expansion = self._expansion(operands[0], files.scope)
        word = Word(expansion.value(), expansion.token)
        command.tokens += [Token(operator, (node.start_byte, end)), word.token]
        for extra in operands[1:]:  # the grammar takes later arguments for more targets
            command.words += self._words(extra, command, files.scope)
        operator = operator.strip()
        if operator.endswith("<<<"):
            word.token.prose = True
            return Stream(word.value + "\n", [word.token], exact=True)
        if operator.endswith("<"):
            files.read([word])
            return Stream()
        if not (operator.endswith("&") and (word.value.isdigit() or word.value == "-")):
            targets.append(
                ("edit" if ">>" in operator else "write", word, operator.startswith((">", "&", "1")))
            )
        return None

    def _heredoc(self, node: Node, command: Command, scope: Scope) -> Stream:
        parts = {child.type: child for child in node.children}
        opening = decoded(self._source, node.start_byte, parts.get("heredoc_start", node).end_byte)
        earlier = node.prev_sibling
        if earlier and self._source[earlier.end_byte : node.start_byte].strip() == b"-":
            command.words.append(Word("-"))  # which the grammar drops before a heredoc
            command.tokens.append(command.words[-1].token)
        command.tokens.append(Token(opening))
        for extra in node.children_by_field_name("argument"):
            command.words += self._words(extra, command, scope)
        body = self._heredoc_bodies.get(node.start_byte, parts.get("heredoc_body"))
        if body is None:
            return Stream(exact=True)
        expansion = self._expansion(body, scope)
        text = expansion.token.typed
        if not any(quote in opening for quote in "'\"\\"):
            text = self._with_backticks_run(expansion.value(), expansion.token.typed, scope)
        expansion.token.prose = True
        command.fed.append(expansion.token)
        return Stream(text, [expansion.token], exact=True)

    def _with_backticks_run(self, text: str, typed: str, scope: Scope) -> str:
        """The grammar does not see them in a heredoc."""
        pieces = typed.replace("\\\\", "").replace("\\`", "").split("`")
        for script in pieces[1:-1:2]:
            if f"`{script}`" in text:
                self._run_script(script, scope.copy())
                text = text.replace(f"`{script}`", UNKNOWN, 1)
        return text

    def _words(self, node: Node, command: Command, scope: Scope) -> list[Word]:
        expansion = self._expansion(node, scope)
        command.tokens.append(expansion.token)
        return expansion.words()

    def _expansion(self, node: Node, scope: Scope) -> Expansion:
        if time.monotonic() > self._deadline:
            raise TooComplex
        expansion = Expansion(self._source, node, scope, self._substitute)
        self._tokens.append(expansion.token)
        return expansion

    def _substitute(self, node: Node, scope: Scope) -> str:
        first_token, inner = len(self._tokens), node.children[1:-1]
        output = self._sequence(inner, scope.copy(), None)
        if inner:
            span = (inner[0].start_byte, inner[-1].end_byte)
            self._line.scripts.append(Script(self._source, span, self._tokens[first_token:]))
        if output is None:
            return UNKNOWN
        return output.text.rstrip("\n") + ("" if output.exact else UNKNOWN)


def check_limits(line: Line, depth: int, deadline: float) -> None:
    if depth > _DEEPEST or len(line.commands) > _MOST_COMMANDS or time.monotonic() > deadline:
        raise TooComplex


def _joined(outputs: list[Stream | None]) -> Stream | None:
    known = [output for output in outputs if output is not None]
    if len(outputs) == 1 or not known:
        return known[0] if known else None
    exact = len(known) == len(outputs) and all(output.exact for output in known)
    return Stream("".join(o.text for o in known), [token for o in known for token in o.tokens], exact)
