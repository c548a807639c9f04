from engine.definition.fields.base import Field, read_text, with_examples
from engine.messages import say


class TextField(Field):
    type_name = "text"
    type_label = say("Text")
    noun = say("a text field")
    may_spell_a_user = True
    can_be_any_text = True

    def parse(self, given: object) -> str:
        return read_text(given)

    def candidates(self, named: list[str]) -> list[str]:  # not a message
        return with_examples(named, "Example {}")


class LongTextField(TextField):
    type_name = "long_text"
    type_label = say("Long text")
    noun = say("a long text field")
