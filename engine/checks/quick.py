"""The checks that read a process without running it. They are fast enough for every keystroke."""

from engine.checks.finding import Finding
from engine.checks.reading import (
    bad_setting,
    calendar_gap,
    never_closes,
    no_next_step,
    no_start,
    preset_must_end,
    requester_sets_timer,
    same_approver,
    same_name,
    split_vote,
    too_few_people,
    unknown_reference,
    unused,
    value_may_not_fit,
)
from engine.checks.support.staffing import Staffing
from engine.definition.compiled import Process
from engine.run.seats.people import People


def quick_findings(process: Process, people: People | None = None) -> list[Finding]:
    """Errors first. Seats are judged by `people`, or else by the process's test people."""
    staffing = Staffing(process, people)
    return [
        *no_start.findings(process),
        *unknown_reference.findings(process),
        *no_next_step.findings(process),
        *preset_must_end.findings(process),
        *bad_setting.findings(process),
        *never_closes.findings(process),
        *too_few_people.findings(staffing),
        *split_vote.findings(staffing),
        *value_may_not_fit.findings(process),
        *requester_sets_timer.findings(process),
        *calendar_gap.findings(process),
        *same_name.findings(process),
        *unused.findings(process),
        *(same_approver.findings(process, people) if people else ()),
    ]


def findings_with_members(process: Process, people: People) -> list[Finding]:
    """Those that depend on who is in the groups today."""
    return [*too_few_people.findings(Staffing(process, people)), *same_approver.findings(process, people)]
