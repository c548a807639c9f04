"""A fault in a field, which bears only on the steps that give or ask for data."""

from engine.definition.spec.scenario import Step
from engine.run.history.events import Ran
from engine.scenarios.faults.reach.anywhere import Reach
from engine.scenarios.faults.suite import Check, Spot

_READ_FROM_THE_FORM = frozenset({"hidden", "stuck", "editable", "data"})
_REFUSED_AS = {"required": "missing_value", "min": "invalid_value", "max": "invalid_value"}


class InAField(Reach):
    def may_change(self, spot: Spot) -> bool:
        step, setting = spot.step, self._fault.setting
        # At the start, all the data is the actor's own. What a form accepted, it still does with a limit less.
        is_untouched = self._is_looser or (step and step.start and setting == "visible_to")
        if step and not is_untouched and self._is_in(step):
            return True
        ran = (self._process.activities[each.activity] for each in spot.run.latest if isinstance(each, Ran))
        # Only a field's own limits can keep an activity from setting it.
        return any(it.field and (setting not in _REFUSED_AS or it.field.key == self._fault.place.key) for it in ran)

    def may_fail(self, spot: Spot, check: Check) -> bool:
        read = {"stuck"} if self._fault.setting in _REFUSED_AS else _READ_FROM_THE_FORM
        return any(
            not step.expect.model_fields_set.isdisjoint(read) if step.expect else self._may_be_accepted(spot, step)
            for step in check
        )

    @property
    def _is_looser(self) -> bool:
        return self._fault.setting in _REFUSED_AS and not self._fault.value

    def _may_be_accepted(self, spot: Spot, step: Step) -> bool:
        """Or refused with another code. Only the first thing that is wrong counts."""
        if step.refused == "automatic_loop":
            return True
        if not (self._is_in(step) and self._is_looser):
            return self._is_in(step)
        is_of_its_kind = step.refused == _REFUSED_AS[self._fault.setting]
        return is_of_its_kind and spot.refused_over(step) in (None, self._fault.place.key)

    def _is_in(self, step: Step) -> bool:
        is_asked_for = step.decide and self._fault.setting == "shown_when"  # An outcome may require it.
        return bool(step.start is not None or step.edit is not None or step.data or is_asked_for)
