"""An activity copies into a field what that field may refuse."""

from collections.abc import Iterator

from engine.checks.copied_values import misfit
from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.spec.places import Place
from engine.messages import say, sentences


def findings(process: Process) -> Iterator[Finding]:
    """A value that can never fit is a `bad_setting`."""
    for activity in process.activities.values():
        if activity.field and (found := misfit(process, activity)) and not found.is_certain:
            named = {"activity": activity.label, "field": activity.field.label}
            risk = say(
                "Activity %(activity)s can give %(field)s a value that does not fit, which leaves %(field)s as it was.",
                **named,
            )
            fix = say(
                "Let %(field)s take all that can be copied, or copy from a field with the same type and limits.",
                **named,
            )
            place = Place("activity", activity.key)
            yield Finding("value_may_not_fit", "warning", place, sentences(risk, found.problem), fix)
