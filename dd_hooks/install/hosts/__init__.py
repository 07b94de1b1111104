"""Where each host keeps its settings, and what dd-hooks puts there."""
