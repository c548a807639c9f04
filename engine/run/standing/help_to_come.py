"""Whether a visit that cannot go on by itself only waits for what another level may still do."""

from collections.abc import Iterable, Iterator

from engine.definition.compiled import Outcome, State
from engine.definition.conditions import Tracks, fields_read, sound_tests, targets_tested
from engine.definition.form.form import sources_of
from engine.definition.paths import is_within
from engine.run.situation import Situation


def holds_an_open_track(visit: Situation) -> bool:
    levels = (visit.request.levels.get(track.key) for track in visit.state.tracks)
    return any(level and level.status == "open" for level in levels)


def may_be_helped(visit: Situation, moving: Iterable[Situation]) -> bool:
    """In doubt it may: it is looked at again when the others have ended."""
    process, state = visit.process, visit.state
    outcomes = [outcome for outcome in state.while_open.values() if not outcome.everywhere]
    conditions = [when for outcome in outcomes for when in outcome.conditions]
    if holds_an_open_track(visit) and any(isinstance(test.subject, Tracks) for test in sound_tests(*conditions)):
        return True
    actions = (action for outcome in outcomes for action in outcome.actions)
    targets = [target for action in actions for target in action.by] + list(state.line.targets if state.line else ())
    targets += targets_tested(*conditions)
    read = fields_read(*conditions).union(*(each.fields_read for each in targets), *(o.needs_fields for o in outcomes))
    read.update([state.due_date.field] if state.due_date else ())
    sources = {source for key in read if key in process.fields for source in (key, *sources_of(process.form, key))}
    decided = {target.state for target in targets}
    for other in moving:
        level = other.request.track
        if is_within(state.track, level):  # Were it to move on, this visit would stop.
            if not sources.isdisjoint(_written(other.state, [o for o in other.state.while_open.values() if o.stays])):
                return True
            continue
        for ahead in (each for each in process.states.values() if is_within(each.track, level)):
            if ahead.key in decided or not sources.isdisjoint(_written(ahead, ahead.while_open.values())):
                return True
    return False


def _written(state: State, outcomes: Iterable[Outcome]) -> Iterator[str]:
    activities = [*state.on_enter, *(activity for reminder in state.reminders for activity in reminder.run)]
    yield from state.edit
    for outcome in outcomes:
        yield from outcome.edit
        activities += outcome.activities
    yield from (activity.field.key for activity in activities if activity.field)
