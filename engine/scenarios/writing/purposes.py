"""What a test that is written for a fault is about, for its name."""

from engine.definition.fields import value_as_text
from engine.definition.words.parts import activity_label, field_label
from engine.messages import list_of, say
from engine.scenarios.faults.fault import OF_SEATS, Fault
from engine.scenarios.playing.dry_run import DryRun


def purpose_of(fault: Fault, run: DryRun) -> str:
    """`run` stands where the fault shows."""
    if run.request is None:
        return ""
    process, place, data = run.process, fault.place, run.request.data
    here = run.situation.state.label
    state = process.states[place.key].label if place.section == "state" else here
    if place.kind == "field":
        field = field_label(process, place.key)
        if fault.setting == "visible_to":
            return say("who sees %(field)s", field=field)
        if fault.setting == "computed":
            return say("how %(field)s is worked out", field=field)
        return say("what %(field)s takes", field=field)
    if place.kind == "activity":
        return say("what %(activity)s does", activity=activity_label(process, place.key))
    if keys := dict.fromkeys(key for key, _ in fault.telling if key in data):
        values = (say("%(field)s %(value)s", field=field_label(process, k), value=value_as_text(data[k])) for k in keys)
        return say("%(values)s, reaching %(end)s", values=list_of(values), end=here)
    if fault.setting in ("after", "reminders", "due_in"):
        return say("deadlines and timers at %(state)s", state=state)
    if fault.setting in ("require", "edit"):
        return say("what is given at %(state)s", state=state)
    if fault.setting in (*OF_SEATS, "line"):
        return say("who decides at %(state)s", state=state)
    return say("the ways on from %(state)s", state=state)
