"""The levels of `enforce`, from the mildest, with what each does to a violating call."""

LEVELS = {
    "watch": "counted, and the agent is not told",
    "report": "reported",
    "pause": "paused once",
    "ask": "put to the person",
    "deny": "refused",
}
STOPPING = ("pause", "ask", "deny")
STRICT = ("ask", "deny")  # repeating the call does not get round these
