"""The tools of Engram's that the server offers."""

OFFERED = (
    *("mem_save", "mem_search", "mem_get_observation", "mem_update", "mem_delete", "mem_context"),
    *("mem_session_summary", "mem_current_project", "mem_session_start", "mem_session_end"),
    "mem_suggest_topic_key",
)
