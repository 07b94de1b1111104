"""Whether Gemini CLI has a person to ask. No payload says, and headless it would wait for ever."""

import os
import sys

import psutil


def can_ask() -> bool:
    arguments = _client_arguments()
    if {"--acp", "--experimental-acp"} & set(arguments):  # an editor does the asking
        return True
    has_prompt = any(word.partition("=")[0] in ("-p", "--prompt") for word in arguments)
    in_ci = "true" in (os.environ.get("CI"), os.environ.get("GITHUB_ACTIONS"))
    return not (has_prompt or in_ci) and _terminal_takes_keys()


def _client_arguments() -> list[str]:
    try:
        for ancestor in psutil.Process().parents():
            argv = ancestor.cmdline()
            program, script = [*(word for word in argv if not word.startswith("-")), "", ""][:2]
            if "gemini" in (script if "node" in os.path.basename(program) else os.path.basename(program)):
                return argv
    except psutil.Error:
        pass
    return []


def _terminal_takes_keys() -> bool:
    """The interactive client turns off line editing. Where that cannot be seen, denying is the safe side."""
    if sys.platform == "win32":
        return False
    import termios

    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            _, _, _, local_modes, *_ = termios.tcgetattr(terminal)
    except (OSError, termios.error):
        return False
    return not local_modes & termios.ICANON
