"""Which repository a project is, so that its clones and worktrees, and no others, share private notes."""

import json
import os
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from dd_hooks.engine.native import digest
from dd_hooks.state.files import Stamp, stamp, write_atomically
from dd_hooks.state.folder import Folder
from dd_hooks.state.git import Git, GitError
from dd_hooks.state.project import Checkout, Project

REPOSITORIES = "repositories"
_IDENTITY = "identity.json"
_TOKEN_IN_GIT, _TOKEN_WITHOUT_GIT = "dd-hooks-id", ".dd/local/id"
_NETWORK_URL = re.compile(
    r"(?:(?!file:)[\w+]+://(?:[^/]*@)?([^/:]+)(?::\d+)?/|(?:[^/]*@)?([^/:]{2,}):(?!//))(.+)"
)
# By the path and stamp of git's config. A server identifies its project on every call.
_origin_urls: dict[tuple[str, Stamp | None], str] = {}


@dataclass
class Identity:
    prefix: str  # the project's place in its repository
    tokens: list[str] = field(default_factory=list)  # random, and kept in each clone, so they survive a move
    origins: list[str] = field(default_factory=list)  # on the network, as host/path
    roots: list[str] = field(default_factory=list)  # first commits
    is_cloned: bool = False
    adopted: list[str] = field(default_factory=list)  # folders of notes by name that have been copied in

    def is_clone_of(self, other: "Identity") -> bool:
        """Repositories made from one template have the same first commit, so origins that differ decide."""
        if self.origins and other.origins:
            return bool(set(self.origins) & set(other.origins))
        return (self.is_cloned or other.is_cloned) and bool(set(self.roots) & set(other.roots))

    def learn(self, other: "Identity") -> None:
        self.tokens = sorted({*self.tokens, *other.tokens})
        self.origins = sorted({*self.origins, *other.origins})
        self.roots = sorted({*self.roots, *other.roots})
        self.is_cloned |= other.is_cloned

    def save(self, folder: Folder) -> None:
        folder.make()
        write_atomically(folder.file(_IDENTITY), json.dumps(asdict(self), indent=2).encode(), mode=0o600)


def known_repositories(data: Folder) -> dict[str, Identity]:
    """By the name of each one's folder."""
    known = {}
    for name in (data / REPOSITORIES).names():
        with suppress(ValueError, TypeError):  # its folder's name still finds it
            known[name] = Identity(**json.loads((data / REPOSITORIES / name).read(_IDENTITY) or b""))
    return known


def identify(project: Project, data: Folder, env: Mapping[str, str]) -> tuple[Folder, Identity]:
    """The folder for the project's notes. What is new about the repository is put on record, if it can be."""
    repositories = data / REPOSITORIES
    with suppress(FileNotFoundError, NotADirectoryError):
        os.listdir(repositories.path)  # a record that cannot be read must not pass for an empty one
    name, identity, is_new = _recognise(project, data, env, _tokens(project) or [project.shared_name])
    if is_new:
        with suppress(OSError), repositories.lock(".lock", 60):  # a sandbox may only read
            name, identity, _ = _recognise(project, data, env, _tokens(project) or [_new_token(project)])
            identity.save(repositories / name)
    return repositories / name, identity


def _recognise(
    project: Project, data: Folder, env: Mapping[str, str], tokens: list[str]
) -> tuple[str, Identity, bool]:
    """Its folder's name, all that is known of it, and whether some of that is not on record."""
    known = {name: each for name, each in known_repositories(data).items() if each.prefix == project.prefix}
    name = next((name for name, each in known.items() if set(tokens) & set(each.tokens)), "")
    seen = Identity(project.prefix, tokens)
    if project.checkout:
        _ask_git(project, project.checkout, env, seen, needs_root=not (name and known[name].roots))
    clones = (name for name, each in known.items() if seen.is_clone_of(each))
    name = name or next(clones, digest(tokens[0], project.prefix))
    identity = known.get(name, Identity(project.prefix))
    before = asdict(identity)
    identity.learn(seen)
    return name, identity, asdict(identity) != before


def _tokens(project: Project) -> list[str]:
    files = [Path(project.root, _TOKEN_WITHOUT_GIT)]
    if project.checkout:
        files.insert(0, Path(project.checkout.common_dir, _TOKEN_IN_GIT))
    texts = [file.read_text("ascii", "replace") for file in files if file.is_file()]
    return [token[0] for text in texts if (token := re.match(r"[0-9a-f]{32}$", text))]


def _new_token(project: Project) -> str:
    token = secrets.token_hex(16)
    try:
        if project.checkout:
            write_atomically(os.path.join(project.checkout.common_dir, _TOKEN_IN_GIT), token.encode())
        else:
            path = Path(project.root, _TOKEN_WITHOUT_GIT)
            path.parent.mkdir(exist_ok=True)
            write_atomically(str(path.with_name(".gitignore")), b"*\n")
            write_atomically(str(path), token.encode())
    except OSError:  # a project that cannot be written is known by where it is
        return project.shared_name
    return token


def _origin_url(git: Git, checkout: Checkout) -> str:
    config = os.path.join(checkout.common_dir, "config")
    version = stamp(config)
    if version is None or (config, version) not in _origin_urls:
        answer = git.ask("config", "--get", "remote.origin.url", may_say_no=True)
        _origin_urls[config, version] = os.fsdecode(answer).strip()
    return _origin_urls[config, version]


def _ask_git(
    project: Project, checkout: Checkout, env: Mapping[str, str], seen: Identity, *, needs_root: bool
) -> None:
    git, url = Git(project, env, 60), ""
    with suppress(GitError):
        url = _origin_url(git, checkout)
    seen.is_cloned = bool(url)
    sources = [checkout.top]
    if network := _NETWORK_URL.fullmatch(url):
        host, path = network[1] or network[2], network[3].strip("/").removesuffix(".git")
        seen.origins = [f"{host}/{path}".lower()]
    elif url:  # a shallow clone lacks the first commit, which its origin has
        sources.append(os.path.join(checkout.top, url.removeprefix("file://")))
    if not needs_root:
        return
    for source in sources:
        with suppress(GitError):
            if not seen.roots and git.ask("-C", source, "rev-parse", "--is-shallow-repository") != b"true\n":
                first = git.ask("-C", source, "rev-list", "--first-parent", "--max-parents=0", "HEAD")
                seen.roots = first.decode().split()
