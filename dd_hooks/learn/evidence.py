"""History and the store, worded for a model that has nothing else."""

import re
from collections import Counter
from collections.abc import Mapping

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.engine.text import counted, one_line
from dd_hooks.history.overview import overview
from dd_hooks.history.reading import History
from dd_hooks.history.records import Record, Said
from dd_hooks.history.showing import hit_lines, overview_lines, record_lines
from dd_hooks.learn.edits import InstructionEdits
from dd_hooks.learn.pages import Block
from dd_hooks.memory.excuses import excuses_of
from dd_hooks.memory.format.schema import LIVE
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.showing import check_in_full, clause_text
from dd_hooks.memory.store import Store
from dd_hooks.state.learning import LastLearning
from dd_hooks.state.log import usage
from dd_hooks.suggest.choosing import drafted, suggest
from dd_hooks.suggest.wording import lead_lines

_BARE_ASSENT = re.compile(
    r"\W*((yes|yeah|yep|y|ok|okay|sure|please|thanks|go|on|ahead|do|it|continue|proceed|\d)\b\W*){1,5}", re.I
)
_LONGEST_PROMPT, _LONGEST_NEIGHBOUR, _END_OF_A_REPLY = 350, 600, 70
END_OF_THE_NEW = "[That was all that is new. An earlier run has read what follows.]"
_OUTCOMES = ("paused", "heeded", "overridden", "approved", "reported", "fixed", "unfixed", "watched")


def overview_blocks(store: Store, history: History, env: Mapping[str, str]) -> list[Block]:
    blocks = [["There is no history. Work from project_instructions; your drafts cannot be tried."]]
    if history.conversations:
        blocks = [[line] for line in overview_lines(overview(history), "history_search")]
        blocks.append(
            ["An error counts only failed calls of which it was the first sign; a search may find more."]
        )
    if read := LastLearning(store.project).read_until:
        new = sum(each.last > read.get(each.id, "") for each in history.conversations)
        blocks.insert(
            1, [f"An earlier run has read all but {counted(new, 'conversation')}. Start from those."]
        )
    blocks.append(["", f"The guard is {'off' if store.config.guard == 'off' else 'on'}."])
    blocks += [["", "The store. Propose nothing that is live, waiting or rejected, unless to improve it."]]
    blocks += _store_blocks(store) or [["  It is empty."]]
    if leads := suggest(store, history, env):
        blocks.append(["", "Hints, found by counting. Propose one only if your own reading bears it out."])
    return blocks + [lead_lines(number, lead, drafted(store, lead)) for number, lead in enumerate(leads, 1)]


def _store_blocks(store: Store) -> list[Block]:
    used = usage(store.project.shared_state)["memories"]
    blocks = []
    for loaded in (store.load(each) for each in store.summaries() if each["status"] != "superseded"):
        counts = used[loaded.memory.id]["counts"] if loaded.memory.id in used else {}
        if not loaded.source.is_personal:
            blocks.append(_memory_lines(loaded, counts))
    for edit in InstructionEdits(store.project).all():
        state = "rejected" if edit.is_rejected else "waiting"
        blocks.append([one_line(f"{state} edit of {edit.file}: {edit.why}", 300)])
    return blocks


def _memory_lines(loaded: MemoryFile, counts: Mapping[str, int]) -> Block:
    memory = loaded.memory
    state = "live" if memory.status in LIVE else "waiting" if memory.status == "candidate" else "rejected"
    note = memory.archive_note
    details = [check_in_full(memory.check), *map(clause_text, memory.triggers)]
    details += [f"Why it went: {note['reason']}"] if "reason" in note else []
    details += [f"Excused at {excuse.ref}: {excuse.reason}" for excuse in excuses_of(memory)]
    details.append(", ".join(f"{what} {counts[what]}" for what in _OUTCOMES if counts.get(what)))
    lines = [f"{state} {memory.topic}: {memory.title} ({loaded.path})", *filter(None, details)]
    return [("  " if at == 0 else "    ") + one_line(line, 300) for at, line in enumerate(lines)]


def prompt_blocks(store: Store, history: History) -> list[Block]:
    everything = history.prompts()
    said = [each for each in everything if not _BARE_ASSENT.fullmatch(each.record.text[:200])]
    read = LastLearning(store.project).read_until
    old = [each for each in said if each.record.at <= read.get(each.record.conversation, "") and read]
    new = [each for each in said if each.record.at > read.get(each.record.conversation, "") or not read]
    heading = (
        f"{counted(len(said), 'prompt')}, oldest first, without {len(everything) - len(said):,} bare assents."
    )
    key = 'Each is: ref (what the agent had just done; "…the end of its reply") > words.'
    blocks = [[heading, key], *_prompts(new)]
    if old:
        blocks += [["", END_OF_THE_NEW], *_prompts(old)]
    return blocks


def _prompts(said: list[Said]) -> list[Block]:
    """Tersely, since a model reads them all."""
    blocks, conversation = [], ""
    for each in said:
        record = each.record
        if record.conversation != conversation:
            conversation = record.conversation
            blocks.append([one_line(f"== #{conversation[-6:]} {record.at[:10]} {record.person}")])
        words = " ".join(record.text.split())
        if len(words) > _LONGEST_PROMPT + 50:
            words = f"{words[: _LONGEST_PROMPT - 100]} [{len(words) - _LONGEST_PROMPT:,} cut] {words[-100:]}"
        blocks.append([one_line(f"{record.ref} {_what_it_answers(each)}> {words}")])
    return blocks


def _what_it_answers(said: Said) -> str:
    deeds = [name for call in said.calls for name in call.commands or [call.tool]]
    reply = " ".join(said.reply.text.split())[-_END_OF_A_REPLY:] if said.reply else ""
    parts = [", ".join(list(dict.fromkeys(deeds))[-3:]), f'"…{reply}"' if reply else ""]
    parts += ["STOPPED BY THE PERSON"] * said.record.is_objection
    return f"({'; '.join(filter(None, parts))}) " if any(parts) else ""


def search_blocks(history: History, pattern: str, role: str | None) -> list[Block]:
    """The first match in each conversation comes first, so that one page shows how far it is spread."""
    found = history.search(pattern, role)
    if not found:
        return [["Nothing matches. Of a long output, only the start and the end are kept."]]
    seen, ranks = Counter[str](), {}
    for record in found:
        ranks[record.ref] = seen[record.conversation]
        seen[record.conversation] += 1
    people = Counter(
        person for _, person in {(each.conversation, each.person or "unknown") for each in found}
    )
    heading = (
        f"{counted(len(found), 'match', 'matches')} in {len(seen)} of {len(history.conversations)} "
        f"conversations, {found[0].at[:10]} to {found[-1].at[:10]}. Conversations by person: "
        f"{', '.join(f'{name} ({count})' for name, count in people.most_common(8))}. "
        "Each conversation's first match comes first, oldest first; then their second, and so on."
    )
    ordered = sorted(found, key=lambda record: ranks[record.ref])
    return [[one_line(heading)], *(hit_lines(record, pattern) for record in ordered)]


def moment_blocks(history: History, ref: str, before: int, after: int) -> list[Block]:
    cited(history, [ref], "ref")
    records = history.around(ref, before, after)
    is_over = [each.ref for each in reversed(records)].index(ref) < after
    blocks = [
        [f">>> {line}" if at == 0 else line for at, line in enumerate(record_lines(record, 6000))]
        if record.ref == ref
        else record_lines(record, _LONGEST_NEIGHBOUR)
        for record in records
    ]
    return blocks + [["[The conversation ends here.]"]] * is_over


def cited(history: History, refs: list[str], field: str = "cites") -> list[Record]:
    records = {ref: history.get(ref) for ref in refs}
    if missing := [one_line(ref, 40) for ref, record in records.items() if record is None]:
        remedy = "copy the word that starts a line of history"
        raise Invalid(Problem(f"history has no {', '.join(missing)}", remedy, field))
    return list(filter(None, records.values()))
