"""The steps and replies that a check may name, and that a host does not show us.

A subject is as a compiled check has it: `skill:code-review`, `tool:mcp__playwright__`, `reply`.
"""

from dd_hooks.hosts.setup import CLAUDES_TOOLS, Setup


def in_words(subject: str) -> str:
    kind, _, name = subject.partition(":")
    if kind == "reply":
        return "the agent's reply"
    noun = "subagent" if kind == "agent" else kind
    return f"the {noun} {name}" if name else f"every {noun}"


def why_host_hides(host: Setup, subject: str) -> str:
    """Empty if it does not."""
    kind, _, name = subject.partition(":")
    if kind == "tool" and name in CLAUDES_TOOLS and name not in host.standard_tools:
        return "it has no such tool that hooks see"
    return host.why_skills_are_hidden if kind == "skill" else ""
