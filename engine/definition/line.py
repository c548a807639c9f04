"""An approval line: who stands in it, whose turn it is, and which changes of data its signatures survive."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.definition.keys import KeyMap, fold
from engine.definition.targets.given import Data, Names, Situation

if TYPE_CHECKING:
    from engine.definition.fields import Field
    from engine.definition.targets import Target


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """`passed` has folded names, since a deactivated user is spelled as the file spells them."""

    targets: tuple["Target", ...]
    own_requests: bool

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(target.field for target in self.targets if target.field)

    def _left_out(self, situation: Situation, passed: Names) -> Names:
        return passed if self.own_requests else passed | {fold(situation.request.requester)}

    def people(self, situation: Situation, data: Data, passed: Names = frozenset()) -> Iterator[str]:
        """Those of today's line who have not been passed, in order. Deactivated people keep their places."""
        seen = set(self._left_out(situation, passed))
        for target in self.targets:
            for name in target.people_in_order(situation, data):
                if (folded := fold(name)) not in seen:
                    seen.add(folded)
                    yield name

    def audiences(self, situation: Situation, passed: Names) -> Iterator[str]:
        """Of everyone whose turn it can be until the next command, whatever becomes of the managers meanwhile."""
        left_out = self._left_out(situation, passed)
        for target in self.targets:
            audiences, is_certain = target.audiences_in_line(situation, left_out)
            yield from audiences
            if is_certain:
                return

    def outlasts(self, fields: KeyMap["Field"], before: Data, after: Data) -> bool:
        """Whether those who were passed still count as passed after a person has made this change."""
        changed = (fields.get(key) for key in {**before, **after} if before.get(key) != after.get(key))
        return all(field and self._is_harmless(field, before, after) for field in changed)

    def _is_harmless(self, field: "Field", before: Data, after: Data) -> bool:
        if field.key not in before and not field.at_start:
            return True
        if field.key not in self.fields or not field.names_people:
            return False
        rest = iter(field.people_in_order(after.get(field.key)))
        return all(name in rest for name in field.people_in_order(before.get(field.key)))
