"""What a team has published with Entire that this clone cannot show."""

from collections.abc import Iterator

from dd_hooks.engine.text import counted, one_line
from dd_hooks.history.entire import Published
from dd_hooks.history.records import Skipped
from dd_hooks.hosts.entries import string
from dd_hooks.hosts.payload import parsed_object, part
from dd_hooks.state.branches import owner_and_name, remote_repositories
from dd_hooks.state.files import Unreadable, read_text_inside
from dd_hooks.state.project import Project

_SETTINGS = (".entire/settings.local.json", ".entire/settings.json")  # the first overrides the second


def kept_elsewhere(project: Project) -> Iterator[Skipped]:
    """Entire's settings may send checkpoints to a repository that is none of this clone's remotes."""
    if project.checkout is None:
        return
    for name in _SETTINGS:
        try:
            settings = parsed_object(read_text_inside(project.checkout.top, name))
        except Unreadable as error:
            yield Skipped(name, f"it {error}")
            continue
        repository = string(part(part(settings, "strategy_options"), "checkpoint_remote").get("repo"))
        if not repository:
            continue
        if owner_and_name(repository) not in remote_repositories(project.checkout):
            why = f"`checkpoint_remote` in {name} sends them there; add it as a git remote, and fetch it"
            yield Skipped(f"Entire's checkpoints in {one_line(repository, 100)}", why)
        return


def missing_from(published: list[Published]) -> Iterator[Skipped]:
    incomplete = [each for each in published if each.absent_copies]
    if incomplete:
        copies = counted(sum(each.absent_copies for each in incomplete), "copy", "copies")
        lost = sum(not each.blobs for each in incomplete)
        effects = {"cannot be read": lost, "may end early": len(incomplete) - lost}
        effect = " and ".join(f"{counted(n, 'conversation')} {what}" for what, n in effects.items() if n)
        why = f"this clone lacks them, so {effect}; a full clone has them"
        yield Skipped(f"{copies} of transcripts in Entire's checkpoints", why)
    for each in published:
        if not (each.blobs or each.absent_copies):
            yield Skipped(
                f"{each.session} in Entire's checkpoints", "it was published without its transcript"
            )
