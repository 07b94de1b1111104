"""The roads by which a pull request is opened or edited: `gh`, `glab`, their `api`, and MCP tools."""

from __future__ import annotations

from dd_hooks.engine.native import loads
from dd_hooks.engine.phrases import base_name
from dd_hooks.shell.model import UNKNOWN
from dd_hooks.shell.options import Options
from dd_hooks.shell.programs import Program
from dd_hooks.state.branches import owner_and_name, remote_repositories

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from dd_hooks.engine.call import Call
    from dd_hooks.shell.model import Command, Word
    from dd_hooks.state.project import Checkout

    ReadFile = Callable[[str], str]  # from the name that a command is given to the file's text

_VERBS = {"create": "open", "new": "open", "edit": "edit", "update": "edit"}
_NOUNS = {"gh": "pr", "glab": "mr"}
_SHARED_FLAGS = "-R --repo -t --title -b -H --head -l --label -a --assignee --reviewer -m --milestone"
_VALUED_FLAGS = {
    "gh": f"{_SHARED_FLAGS} --body -F --body-file -B --base -r -p --project -T --template",
    "glab": f"{_SHARED_FLAGS} -d --description -s --source-branch --target-branch -i --related-issue",
    "api": "-X --method -f --raw-field -F --field --input -H --header -q --jq -t --template --hostname -R",
}
_BODY_FLAGS = {"gh": ["-b", "--body"], "glab": ["-d", "--description"]}
_NOT_SENT = ("--dry-run", "--help", "-h")
_REPOSITORY_ARGUMENTS = ("repo", "repository", "repository_full_name", "repo_slug")


class PullRequest:
    """What a call does to one. `UNKNOWN` stands for text that the call does not show, or leaves as it is."""

    def __init__(self, deed: str, title: str, body: str, repository: str) -> None:
        self.deed = deed  # open or edit
        self.title = title
        self.body = body
        self.repository = repository  # empty unless the call names one

    def is_elsewhere(self, checkout: Checkout | None) -> bool:
        """Only names are compared, since a fork's upstream may be no remote."""
        name = owner_and_name(self.repository)[-1]
        is_placeholder = UNKNOWN in name or name.startswith("{") or ":" in self.repository.rpartition("/")[2]
        if not (checkout and name) or is_placeholder or name.isdigit():
            return False
        names = {remote[-1] for remote in remote_repositories(checkout)}
        return bool(names) and name not in names


def pull_request_of(command: Command, call: Call, read_file: ReadFile) -> PullRequest | None:
    if call.mcp_name:
        return _of_tool(call.mcp_name, call.input)
    for at in command.programs:
        program = base_name(command.words[at].value) if at < len(command.words) else ""
        if program in _NOUNS and not command.is_only_defined:
            return _of_program(program, command.words[at + 1 :], read_file)
    return None


def _of_program(program: str, words: list[Word], read_file: ReadFile) -> PullRequest | None:
    options = Options(Program("other", _VALUED_FLAGS[program]).ready(), words)
    operands = [word.value for word in options.operands]
    if options.has(*_NOT_SENT) or len(operands) < 2:
        return None
    if operands[0] == "api":
        return _of_api(Options(Program("other", _VALUED_FLAGS["api"]).ready(), words), read_file)
    if operands[0] != _NOUNS[program] or operands[1] not in _VERBS:
        return None
    body = _last(options, _BODY_FLAGS[program], UNKNOWN)
    if options.has("-F", "--body-file"):
        body = read_file(_last(options, ["-F", "--body-file"], UNKNOWN))
    elif program == "glab" and body == "-":  # which opens an editor
        body = UNKNOWN
    title = _last(options, ["-t", "--title"], UNKNOWN)
    return PullRequest(_VERBS[operands[1]], title, body, _last(options, ["-R", "--repo"], ""))


def _last(options: Options, flags: list[str], otherwise: str) -> str:
    values = options.values(flags)
    return values[-1].value if values else otherwise


def _of_api(options: Options, read_file: ReadFile) -> PullRequest | None:
    has_payload = options.has("-f", "--raw-field", "-F", "--field", "--input")
    method = _last(options, ["-X", "--method"], "POST" if has_payload else "GET").upper()
    if method not in ("POST", "PATCH", "PUT") or len(options.operands) < 2:
        return None
    endpoint = options.operands[1].value.partition("?")[0].strip("/")
    if endpoint == "graphql":
        return _of_mutation(_fields(options, read_file))
    parent, _, last = endpoint.rpartition("/")
    deed = "open"
    if last.isdigit() or last == UNKNOWN:
        deed = "edit"
        parent, _, last = parent.rpartition("/")
    if last not in ("pulls", "merge_requests"):
        return None
    return _of_fields(deed, _fields(options, read_file), parent.lower().replace("%2f", "/"))


def _fields(options: Options, read_file: ReadFile) -> Mapping[str, object]:
    if options.has("--input"):
        try:
            payload = loads(read_file(_last(options, ["--input"], UNKNOWN)))
        except ValueError:
            payload = None
        return payload if isinstance(payload, dict) else {"body": UNKNOWN}
    fields = {}
    for flag, word in options.in_order("-f", "--raw-field", "-F", "--field"):
        name, _, value = word.value.partition("=")
        if flag in ("-F", "--field") and value.startswith("@"):
            value = read_file(value[1:])
        fields[name] = value
    return fields


def _of_mutation(fields: Mapping[str, object]) -> PullRequest | None:
    """Its title and body are known only where they are variables of those names."""
    query = "".join(str(fields.get("query", "")).split())
    for mutation, deed in (("createPullRequest(", "open"), ("updatePullRequest(", "edit")):
        if mutation in query:
            return _of_fields(deed, {"body": UNKNOWN, **fields}, "")
    return None


def _of_tool(name: str, arguments: Mapping[str, object]) -> PullRequest | None:
    """Servers write `create_pull_request`, `createPullRequest` or `repo_update_merge_request`."""
    tool = name.rpartition("__")[2].lower().replace("_", "")
    repository = next((str(arguments[key]) for key in _REPOSITORY_ARGUMENTS if key in arguments), "")
    if "/" in str(arguments.get("project_id")):  # GitLab takes a path or a number
        repository = str(arguments["project_id"])
    for verb, deed in _VERBS.items():
        if tool.endswith((f"{verb}pullrequest", f"{verb}mergerequest")):
            return _of_fields(deed, arguments, repository)
    return None


def _of_fields(deed: str, fields: Mapping[str, object], repository: str) -> PullRequest:
    title = fields.get("title")
    if not isinstance(title, str):
        title = UNKNOWN
    body = fields.get("body", fields.get("description"))
    if not isinstance(body, str):
        body = "" if deed == "open" else UNKNOWN
    return PullRequest(deed, title, body, repository)
