"""Tell a coding agent what your team knows, at the moment it matters.

`handle` is the whole public Python interface. Every submodule is internal.
"""

__version__ = "0.4.0"
__all__ = ["handle"]


def handle(payload: object, *, host: str = "claude") -> dict[str, object]:
    """Answer one hook event as the registered hook would: `{}` when there is nothing to say.

    `payload` is the event as a dict, or as JSON text or bytes. Bad input never raises.
    """
    import os

    from dd_hooks.hook.entry import answer

    return answer(payload, host, os.environ)
