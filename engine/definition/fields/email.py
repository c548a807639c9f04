from engine.definition.addresses import ascii_address
from engine.definition.fields.base import Field, read_text, with_examples
from engine.messages import say


class EmailField(Field):
    """It holds one address, and names nobody, even if a user has that address or that name."""

    type_name = "email"
    type_label = say("Email address")
    noun = say("an email field")
    ignores_case = True
    holds_addresses = True
    may_spell_a_user = True

    def parse(self, given: object) -> str:
        ascii_address(text := read_text(given))
        return text

    def candidates(self, named: list[str]) -> list[str]:
        return with_examples(named, "someone{}@example.org")
