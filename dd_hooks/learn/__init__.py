"""The person's own agent drafts rules. We supply the evidence, check each citation and run each trial."""
