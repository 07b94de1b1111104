"""Working out a project's stores from its config and the person's data folder."""

import os

from dd_hooks.engine.errors import Problem
from dd_hooks.state.files import names_in
from dd_hooks.state.folder import data_folder, personal_memories
from dd_hooks.state.project import CONFIG, Project
from dd_hooks.state.sources import OWN, Source

_EVERYWHERE = "all"
_NO_LINK = "it is left out until the link is replaced with a real folder"


def personal_source(project: Project, *, everywhere: bool) -> Source:
    """A repository's clones and worktrees share its personal memories, as they do its private notes."""
    if everywhere:
        return Source("personal_everywhere", personal_memories(project.home.env).file(_EVERYWHERE))
    from dd_hooks.state.identity import identify

    notes, _ = identify(project, data_folder(project.home.env), project.home.env)
    return Source("personal", personal_memories(project.home.env).file(os.path.basename(notes.path)))


def find_sources(
    project: Project, packages: list[str], included: list[str]
) -> tuple[list[Source], list[Problem]]:
    """In the order in which they win a topic, and what is wrong with them."""
    sources, problems = [OWN], []
    for package in packages:
        source = Source.of_package(package)
        if project.relative(source.folder, project.root) is None:
            problems.append(Problem(f"The package {package} leads outside the project", _NO_LINK))
        else:
            sources.append(source)
    for folder in included:
        if project.relative(folder, project.root) is None:
            problems.append(Problem(f"The included folder {folder} leads outside the project", _NO_LINK))
            continue
        sources.append(Source("included", folder))
        if not any(map(sources[-1].reads, names_in(os.path.join(project.root, folder)))):
            remedy = (
                "fetch it (`git submodule update --init`, or your package "
                f"manager), or take it out of {CONFIG}"
            )
            problems.append(
                Problem(f"The included folder {folder} is missing, or has no memory files", remedy)
            )
    personal = personal_memories(project.home.env).names()
    try:
        if set(personal) - {_EVERYWHERE}:
            sources.append(personal_source(project, everywhere=False))
    except OSError as error:
        cause = f"Personal memories are left out, since {error.filename} cannot be used ({error.strerror})"
        problems.append(Problem(cause, "check its permissions"))
    if _EVERYWHERE in personal:
        sources.append(personal_source(project, everywhere=True))
    by_place: dict[str, Source] = {}
    for source in sources:
        by_place.setdefault(os.path.realpath(os.path.join(project.root, source.folder)), source)
    return list(by_place.values()), problems
