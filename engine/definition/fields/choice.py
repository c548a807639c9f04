from functools import cached_property
from typing import Any, ClassVar

from engine.definition.fields.base import Field, Problems, read_text
from engine.definition.keys import fold
from engine.messages import list_of, say, say_in


class ChoiceField(Field):
    type_name = "choice"
    type_label = say("Choice")
    noun = say("a choice field")
    settings: ClassVar[tuple[str, ...]] = ("choices", "multiple")
    may_spell_a_user = True
    is_single_choice = True

    def problems(self, spec: Any, place: str) -> Problems:
        if not self.choices:
            yield say("%(place)s has no choices.", place=place), say("List what can be chosen.")
        if len({fold(choice.strip()) for choice in self.choices} - {""}) < len(self.choices):
            yield say("%(place)s has a choice that is blank or repeated.", place=place), say("Remove that choice.")

    @cached_property
    def _spellings(self) -> dict[str, str]:
        folded = {fold(choice.strip()): choice for choice in reversed(self.choices)}
        return folded | {choice: choice for choice in self.choices}

    def parse(self, given: object) -> str:
        text = read_text(given)
        if (choice := self._spellings.get(text, self._spellings.get(fold(text)))) is not None:
            return choice
        choices = list_of(self.choices[:10], "commas") or say_in("choices", "none")
        raise ValueError(say("“%(text)s” is not one of the choices (%(choices)s).", text=text[:40], choices=choices))

    def candidates(self, named: list[str]) -> tuple[str, ...]:
        return self.choices

    def given_words(self, text: str) -> str:
        return text
