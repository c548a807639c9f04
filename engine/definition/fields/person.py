from collections.abc import Callable
from typing import ClassVar

from engine.definition.fields.base import FieldValue
from engine.definition.fields.text import TextField
from engine.messages import say

REQUESTER = "requester"


class PersonField(TextField):
    """It holds a user name. Only a run knows the users, so whoever wants real samples picks among them."""

    type_name = "person"
    type_label = say("Person")
    noun = say("a person field")
    settings: ClassVar[tuple[str, ...]] = ("multiple",)
    words_for_now = (REQUESTER,)
    ignores_case = True
    names_people = True

    def read_operand(self, text: str) -> FieldValue | None:
        if ":" in text:
            raise ValueError(say("To compare this person with other people, test field:%(key)s.", key=self.key))
        return self.convert(text)

    def among_users(self, value: str, spelling: Callable[[str], str | None]) -> str:
        if (person := spelling(value)) is None:
            raise ValueError(say("There is no active user called “%(name)s”.", name=value[:40]))
        return person

    def value_words(self, value: str, display: Callable[[str], str]) -> str:
        return display(value)
