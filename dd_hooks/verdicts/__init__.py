"""The one judge of history: what each rule makes of each past conversation."""
