"""Making test people of those who were made up, without upsetting the tests that are saved."""

from collections.abc import Sequence

from engine.definition.compiled import Process
from engine.definition.spec.scenario import Step
from engine.definition.targets import Group
from engine.scenarios.playing.cast import Cast, made_up_people
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.runner import first_failure, run_scenarios


def seated(process: Process, made_up: Cast, steps: Sequence[Step] = ()) -> Cast | None:
    """These people in their groups. None if `steps`, or a test that passes, would then fail.

    Each group gets one more where that is harmless: nobody decides their own request, so it would be found too small.
    """
    needed, staffed = made_up_people(process), [person.groups for person in made_up.values()]
    roomy = made_up_people(process, with_spares=True)
    spares = {name: person for name, person in roomy.items() if name not in needed and person.groups in staffed}
    passing = [steps, *(process.spec.scenarios[result.name] for result in run_scenarios(process) if result.passed)]
    for people in ({**made_up, **spares, **made_up}, made_up):
        fresh = DryRun(process, people)
        if not any(first_failure(fresh.fork(), each) for each in passing):
            return people
    return None


def joining(process: Process, made_up: Cast) -> tuple[Cast, list[Step]]:
    """The same people in no group, and the step by which they join theirs for one test."""
    listed = process.spec.test_people
    joins = {
        name: person.groups
        for name, person in made_up.items()
        if person.groups and not (name in listed and listed[name].groups)
    }
    unseated = {name: made_up[name].model_copy(update={"groups": {}}) for name in joins}
    return {**made_up, **unseated}, [Step(join=joins)] if joins else []


def already_joined(steps: Sequence[Step], made_up: Cast) -> tuple[list[Step], Cast]:
    """Those named after their group start in it. Anyone else's joining stays a step, as it may be the point."""
    if not (steps and steps[0].join):
        return list(steps), made_up
    people, joins = dict(made_up), {}
    for name, groups in steps[0].join.items():
        if name in people and all(Group(key).role.lower() in name for key in groups):
            people[name] = people[name].model_copy(update={"groups": groups})
        else:
            joins[name] = groups
    return [Step(join=joins), *steps[1:]] if joins else list(steps[1:]), people
