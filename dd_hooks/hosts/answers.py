"""What the person answered when the agent asked them with a tool."""

from __future__ import annotations

from dd_hooks.hosts.payload import parsed_object, part, parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hosts.payload import Fields

_BEFORE_COPILOTS_ANSWER = ("User selected: ", "User responded: ")


def answers_in(payload: Fields) -> list[tuple[str, str]]:
    """Return each question with its answer, from any host's event after the call."""
    arguments = part(payload, "tool_input")
    if "tool_result" in payload:
        return _of_copilot(arguments, str(part(payload, "tool_result").get("text_result_for_llm")))
    response = part(payload, "tool_response")
    # Gemini CLI and Codex give the answers as JSON in a text.
    by_name = part(response or parsed_object(payload.get("tool_response")), "answers")
    by_name = by_name or part(parsed_object(response.get("llmContent")), "answers")
    answers = []
    for number, asked in enumerate(parts(arguments, "questions")):
        question = str(asked.get("question"))
        answer = by_name.get(question) or by_name.get(str(asked.get("id"))) or by_name.get(str(number))
        if isinstance(answer, dict) and isinstance(answer.get("answers"), list):
            answer = "\n".join(map(str, answer["answers"]))
        answer = answer or _of_opencode(question, str(response.get("output")))
        if answer and isinstance(answer, str):
            answers.append((question, answer))
    return answers


def _of_copilot(arguments: Fields, result: str) -> list[tuple[str, str]]:
    question = str(arguments.get("question") or arguments.get("message") or "")
    for lead in _BEFORE_COPILOTS_ANSWER:
        if result.startswith(lead):
            return [(question, result.removeprefix(lead))]
    return []


def _of_opencode(question: str, output: str) -> str:
    """Its output lists them as `"question"="answer", ...`, and then tells the model to go on."""
    rest = output.partition(f'"{question}"="')[2]
    return rest.partition('", "')[0].partition('". You can now')[0]
