"""From transcripts to conversations: of several copies the longest, each with its subagents'."""

from collections import Counter, defaultdict

from dd_hooks.history.cache import CachedTranscript
from dd_hooks.history.gathering import FoundTranscript
from dd_hooks.history.records import Conversation


def conversations_of(
    gathered: list[tuple[FoundTranscript, CachedTranscript]],
) -> dict[Conversation, list[CachedTranscript]]:
    """Oldest first. In each, the main agent's transcript comes first."""
    people = _people_by_folder(gathered)
    by_length = sorted(gathered, key=lambda pair: (pair[1].rows, pair[0].source == "own", pair[0].key))
    longest = {
        (kept.conversation, kept.agent, kept.opening): (found, kept) for found, kept in by_length if kept.rows
    }
    groups: dict[str, list[tuple[FoundTranscript, CachedTranscript]]] = defaultdict(list)
    joined: dict[str, str] = {}  # the conversation of each subagent, which may have started others
    for found, kept in sorted(
        longest.values(), key=lambda pair: (bool(pair[1].agent), pair[1].first, pair[0].key)
    ):
        name = joined.get(kept.conversation, kept.conversation)
        if kept.agent:
            joined[kept.agent] = name
        elif name in groups:  # two main transcripts are two conversations
            name = f"{name}-{kept.opening}"
        groups[name].append((found, kept))
    conversations = {}
    for name, group in groups.items():
        (found, main), transcripts = group[0], [kept for _, kept in group]
        person = found.person or (people.get(main.root, "") if found.source == "published" else "")
        first, last = min(each.first for each in transcripts), max(each.last for each in transcripts)
        conversations[Conversation(name, main.host, person, first, last, found.transcript.name)] = transcripts
    return dict(sorted(conversations.items(), key=lambda pair: (pair[0].first, pair[0].last, pair[0].id)))


def _people_by_folder(gathered: list[tuple[FoundTranscript, CachedTranscript]]) -> dict[str, str]:
    """A conversation that no person committed is by the only one who is known to work in its folder."""
    pairs = {(kept.root, found.person) for found, kept in gathered if found.person}
    sharing = Counter(root for root, _ in pairs)
    return {root: person for root, person in pairs if sharing[root] == 1}
