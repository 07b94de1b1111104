"""A model that follows a script: one for the main agent, and one for its subagent.

A step is a tool call, or a text or None to end the turn, or a function from the model's context to one.
"""

import html

from tests.client.claude import SUBAGENT
from tests.client.mock_api import MockApi, all_text

FULL_CONTEXT = 990_000  # tokens


def filling_the_context(step):
    """The model reports its context as full with this call, so the client compacts it."""
    return step | {"fills": True}


def noting(contexts, step=None):
    """Keep what the model had been sent when it took this step."""

    def take(context):
        contexts.append(context)
        return step

    return take


def _is_prompt(message):
    return message.get("role") == "user" or message.get("type") == "agent_message"


class ScriptedApi(MockApi):
    HISTORY = "messages"  # the key of a request that holds the conversation

    def __init__(self, steps, subagent=()):
        super().__init__()
        self.script, self.subagent_script = list(steps), list(subagent)

    def context_of(self, request):
        return html.unescape(all_text(request[self.HISTORY]))  # some clients escape hook text

    def next_step(self, request):
        """The call or the last words, and the size of the context to report."""
        prompts = [each for each in request[self.HISTORY] if _is_prompt(each)]
        is_subagent = SUBAGENT in all_text(prompts)
        if not is_subagent:
            self.requests.append(request)
        script = self.subagent_script if is_subagent else self.script
        step = script.pop(0) if script else None
        step = step(self.context_of(request)) if callable(step) else step
        if not isinstance(step, dict):
            return step or "Done.", 1
        call = {key: value for key, value in step.items() if key != "fills"}
        return call, FULL_CONTEXT if "fills" in step else 1

    def finish(self, done, shown=None):
        """Everything that the main agent was last sent."""
        self.close()
        if shown is not None:
            shown.append(done.stdout + done.stderr)
        is_played_out = not (self.script or self.subagent_script)
        assert done.returncode == 0 and is_played_out, done.stdout[-2000:] + done.stderr[-2000:]
        return self.context_of(self.requests[-1])
