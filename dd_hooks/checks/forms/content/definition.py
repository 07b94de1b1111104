from dd_hooks.checks import keys
from dd_hooks.checks.text_definition import TextDefinition


class ContentDefinition(TextDefinition):
    name, key = "content", "if_content"
    title = "Text that must not be written"
    own_keys = (
        keys.ON,
        keys.Regex("if_content", "Pattern of the text", hint=keys.JAVASCRIPT, example=r"console\.log\("),
        keys.UNLESS_CONTENT,
        keys.PATHS,
        keys.NOT_PATHS,
        keys.Choices("skip", "Skip", ("comments", "strings"), is_exception=True),
        keys.LANGUAGE,
        keys.WHEN,
    )
    parsing_key, without_a_grammar = "skip", "nothing is skipped"


DEFINITION = ContentDefinition()
