"""An activity copies into a field what that field may refuse."""

from collections.abc import Iterator

from engine.checks.copied_values import misfit
from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.spec.places import Place


def findings(process: Process) -> Iterator[Finding]:
    """A value that can never fit is a `bad_setting`."""
    for activity in process.activities.values():
        if activity.field and (found := misfit(process, activity)) and not found.is_certain:
            field = activity.field.label
            yield Finding(
                "value_may_not_fit",
                "warning",
                Place("activity", activity.key),
                f"Activity {activity.label} can give {field} a value that does not fit, which leaves {field} as it "
                f"was. {found.reason}",
                f"Let {field} take all that can be copied, or copy from a field with the same type and limits.",
            )
