"""What a memory keeps under `review.learned`: where it came from, and how its trial went."""

from pydantic import BaseModel, ValidationError

from dd_hooks.engine.text import counted
from dd_hooks.memory.format.schema import Memory


class WrittenRule(BaseModel):
    """A line of an instruction file, from the project's root."""

    file: str
    line: int
    text: str = ""
    written: str = ""  # when, in UTC; empty if git cannot tell


class TrialCounts(BaseModel):
    conversations: int = 0  # on which it was tried
    breaches: int = 0  # hits of its check, since its line was written
    breached_in: int = 0  # conversations
    before_written: int = 0  # hits of its check that are older than its line
    interruptions: int = 0  # calls that it would have stopped, and reports
    delivered_in: int = 0  # conversations in which a trigger fired
    cites_in_time: int = 0
    is_blind: bool = False  # it looks for credentials, which history hides


class Learned(BaseModel):
    run: str = ""
    cites: list[str] = []  # refs into history, which stays on its owner's machine
    source: WrittenRule | None = None
    trial: TrialCounts = TrialCounts()


def learned_of(memory: Memory) -> Learned | None:
    """A note that is damaged still says that the memory was learned."""
    note = (memory.review.model_extra or {}).get("learned")
    if note is None:
        return None
    try:
        return Learned.model_validate(note)
    except ValidationError:
        return Learned()


def trial_text(trial: TrialCounts) -> str:
    if not trial.conversations:
        return "Untried: there was no history."
    if trial.is_blind and not trial.breaches:
        return "Untried: it looks for credentials, which history hides."
    found = []
    if trial.breaches:
        found.append(f"{counted(trial.breaches, 'breach', 'breaches')}, in {trial.breached_in:,} of them")
    if trial.before_written:
        found.append(f"{counted(trial.before_written, 'hit')} from before its line was written")
    if trial.interruptions:
        found.append(f"{trial.interruptions / trial.conversations:.2g} interruptions per conversation")
    if trial.delivered_in:
        found.append(f"its advice comes in {trial.delivered_in:,} of them, and stops nothing")
    return f"Tried on {counted(trial.conversations, 'conversation')}: {'; '.join(found) or 'it never fires'}."


def learned_rows(learned: Learned) -> list[tuple[str, str]]:
    """Each with its label."""
    rule = learned.source
    rows = [("written rule", f"{rule.file}:{rule.line}: {rule.text}")] if rule else []
    trial = trial_text(learned.trial)
    if learned.cites and learned.trial.conversations:
        trial += (
            f" In time for {learned.trial.cites_in_time} of {counted(len(learned.cites), 'cited moment')}."
        )
    return [*rows, ("trial", trial)]
