"""Each person's current dry run of a process, and turning runs into saved tests."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.places import Place
from engine.definition.scenario import Step, TestPerson
from engine.definition.settings import MAX_LABEL_LENGTH
from engine.definition.wording import counted, outcome_label
from engine.definition.workbench import EditError, Workbench
from engine.operations.access import Actor
from engine.operations.designs.child import in_child
from engine.operations.designs.drafts import edit_draft
from engine.operations.designs.processes import Opened, open_process
from engine.operations.errors import Conflict, Invalid
from engine.operations.site import Site
from engine.scenarios.cast import Cast, made_up_people
from engine.scenarios.dry_run import DryRun, ScriptError
from engine.scenarios.generate import Generated, generate
from engine.scenarios.recording import as_it_goes, with_expectations
from engine.scenarios.runner import first_failure, run_scenarios
from engine.store.tables.drafts import DryRunRow

MAX_STEPS = 5_000


class KeptRun(NamedTuple):
    """Only steps are kept, so a run replays itself after an edit."""

    steps: list[Step]
    people: Cast | None = None  # beside the test people; None makes them up for empty seats
    test: str = ""  # the name of the saved test that it is
    shows: str = ""  # the finding that it shows


def kept_run(site: Site, actor: Actor, opened: Opened) -> KeptRun:
    with site.database.read() as session:
        row = session.get(DryRunRow, (opened.id, actor.id))
        kept = row.run if row else {"steps": []}
    people = kept.get("people")
    cast = None if people is None else {name: TestPerson.model_validate(person) for name, person in people.items()}
    run = KeptRun(list(map(Step.model_validate, kept["steps"])), cast, kept.get("test", ""), kept.get("shows", ""))
    saved = opened.design.spec.scenarios.get(run.test) if run.test else None
    return run._replace(test="") if saved is None else run._replace(steps=list(saved))


def keep_run(site: Site, actor: Actor, opened: Opened, run: KeptRun) -> None:
    if len(run.steps) > MAX_STEPS:
        raise Invalid(f"A dry run has at most {MAX_STEPS:,} steps. Step back, or start again.")
    people = None if run.people is None else {name: person.plain() for name, person in run.people.items()}
    plain = run._asdict() | {"steps": [step.plain() for step in run.steps], "people": people}
    with site.database.write() as session:
        session.merge(DryRunRow(process_id=opened.id, user_id=actor.id, run=plain))


def run_showing(process: Process, finding: Finding) -> KeptRun:
    """A finding seats only those who act. Other groups get people too, or the request would look stuck."""
    steps, people = list(finding.scenario or ()), finding.people or {}
    first_failure(run := DryRun(process, people), steps)
    filled = dict(people)
    for name, person in made_up_people(process).items():
        if person.groups and name not in run.cast and not any(map(run.people.groups.get, person.groups)):
            filled[name] = person
    failure = first_failure(run := DryRun(process, filled), steps)
    if failure and failure.step == len(steps) and [each.setting for each in failure.mismatches] == ["stuck"]:
        steps[-1], failure = as_it_goes(run, steps[-1]), None
    return KeptRun(steps, people if failure else filled, shows=finding.message)


def save_as_test(site: Site, actor: Actor, key: str, steps: Sequence[Step], made_up: Cast) -> str:
    """With expectations filled in, and a name that says where it ends. Gives that name."""
    design = open_process(site, actor, key).design
    if not any(step.start for step in steps):
        raise Invalid("Start a request first.")
    if failure := first_failure(DryRun(design.process, made_up), steps):
        raise Conflict(f"This run does not replay on the draft. {failure}")
    people, prelude = _seating(design.process, made_up)
    run = DryRun(design.process, people)
    recorded = with_expectations(run, [*prelude, *steps])
    name = _name_for(run)
    _add_tests(site, actor, key, {name: recorded}, people)
    return name


def _seating(process: Process, made_up: Cast) -> tuple[Cast, list[Step]]:
    """Made-up people become test people. Where their seats would upset other tests, they join in this one only."""
    passing = [process.spec.scenarios[result.name] for result in run_scenarios(process) if result.passed]
    if not any(first_failure(DryRun(process, made_up), other) for other in passing):
        return made_up, []
    newcomers = {name: person for name, person in made_up.items() if name not in process.spec.test_people}
    joins = {name: person.groups for name, person in newcomers.items() if person.groups}
    unseated = {name: person.model_copy(update={"groups": ()}) for name, person in newcomers.items()}
    return {**made_up, **unseated}, [Step(join=joins)] if joins else []


def _name_for(run: DryRun) -> str:
    request, process = run.request, run.process
    wanted = "A start is refused"
    if request is not None:
        label = process.states[request.state].label
        taken = outcome_label(process, request.state, request.outcome) if request.outcome else ""
        wanted = f"{'Reaches' if request.status == 'open' else 'Ends in'} {label}{f' by {taken}' if taken else ''}"
    wanted = wanted[: MAX_LABEL_LENGTH - 10]
    names = (wanted if number == 1 else f"{wanted} ({number})" for number in range(1, len(process.spec.scenarios) + 2))
    return next(name for name in names if name not in process.spec.scenarios)


def _add_tests(site: Site, actor: Actor, key: str, scenarios: dict[str, Sequence[Step]], people: Cast) -> None:
    def change(bench: Workbench) -> Place:
        for name, person in people.items():
            bench.put(Place("person", name), person.plain())
        places = [bench.new_place(Place("scenario"), name) for name in scenarios]
        for place in places:
            bench.put(place, {"steps": scenarios[place.key]})
        return places[0]

    more = f" {counted(len(scenarios) - 1, 'more test')} and" if len(scenarios) > 1 else ""
    edit_draft(site, actor, key, Place("scenario"), change, verb=f"Added{more}")


def cover_the_rest(site: Site, actor: Actor, key: str) -> Generated:
    """Write and save tests for what no test covers yet."""
    opened = open_process(site, actor, key)
    if not opened.can_save_tests:
        raise Invalid("Tests are saved in a draft, by its admins and testers.")
    generated = in_child(generate, opened.design)
    if generated.scenarios:
        _add_tests(site, actor, key, dict(generated.scenarios), generated.people)
    return generated


def accept_result(site: Site, actor: Actor, key: str, name: str, failing_step: int) -> list[Step]:
    """Make a test's failing step, and the expectations right after it, say what now happens. Gives the new steps."""
    place = Place("scenario", name)
    steps: list[Step] = []

    def change(bench: Workbench) -> Place:
        process = bench.before.process
        steps.extend(process.spec.scenarios.get(name, ()))
        failure = first_failure(DryRun(process), steps)
        if failure is None or failure.step != failing_step:
            raise EditError("This test has changed meanwhile. Open it again.")
        run = DryRun(process)
        first_failure(run, steps[: failing_step - 1])
        try:
            for index, step in enumerate(steps[failing_step - 1 :], failing_step - 1):
                if index >= failing_step and not step.expect:
                    break
                steps[index] = as_it_goes(run, step)
                first_failure(run, [steps[index]])
        except ScriptError as error:
            raise EditError(f"{error} Mend this step in the test’s form.") from None
        bench.put(place, {"steps": steps})
        return place

    edit_draft(site, actor, key, place, change)
    return steps
