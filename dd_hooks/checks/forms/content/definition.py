from dd_hooks.checks.defining import keys
from dd_hooks.checks.defining.definition import Given, events_in
from dd_hooks.checks.defining.text_definition import TextDefinition


class ContentDefinition(TextDefinition):
    name, key = "content", "if_content"
    title = "Text that must not be written"
    own_keys = (
        keys.ON,
        keys.IF_CONTENT,
        keys.UNLESS_CONTENT,
        keys.PATHS,
        keys.NOT_PATHS,
        keys.SKIP,
        keys.LANGUAGE,
        keys.WHEN,
    )
    parsing_key, without_a_grammar = "skip", "nothing is skipped"

    def is_named_by(self, given: Given) -> bool:
        return self.key in given and events_in(given).isdisjoint(keys.MESSAGES)


DEFINITIONS = (ContentDefinition(),)
