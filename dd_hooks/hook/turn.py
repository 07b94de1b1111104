"""What the agent has introduced in this turn, in each worktree by that worktree's own checks."""

from __future__ import annotations

from dd_hooks.hook.context import fresh_index

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.form import Finding
    from dd_hooks.hook.context import Context


def turn_findings(context: Context) -> dict[str, list[Finding]]:
    """By the root of their worktree."""
    findings = {}
    for root, files in context.tracker().changed_files().items():
        project = context.project.at(root)
        if root == context.project.root:
            findings[root] = context.judge().files(files)
        elif project and project.root == root:  # or else the worktree has been removed
            with fresh_index(project, thorough=False) as index:
                findings[root] = context.judge(index).files(files)
    return findings
