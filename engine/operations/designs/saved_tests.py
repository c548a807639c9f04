"""Making a draft's tests from dry runs and from the search, and bringing them up to date."""

from collections.abc import Mapping, Sequence

from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.spec.places import Place
from engine.definition.spec.scenario import Step
from engine.definition.words.parts import counted
from engine.operations.access import Actor
from engine.operations.designs.child import in_child
from engine.operations.designs.drafts import edit_draft
from engine.operations.designs.processes import open_process
from engine.operations.errors import Conflict, Invalid
from engine.operations.seen import require_as_seen
from engine.operations.site import Site
from engine.scenarios.playing.cast import Cast
from engine.scenarios.playing.dry_run import DryRun, ScriptError
from engine.scenarios.playing.recording import with_expectations
from engine.scenarios.playing.runner import first_failure
from engine.scenarios.writing.accepting import rewrites
from engine.scenarios.writing.generate import Generated, generate
from engine.scenarios.writing.naming import name_of
from engine.scenarios.writing.seating import joining, seated


def save_as_test(site: Site, actor: Actor, key: str, steps: Sequence[Step], made_up: Cast) -> str:
    """With expectations filled in, and a name that says how it goes. Gives that name.

    A run that is saved already is not saved again.
    """
    process = open_process(site, actor, key).design.process
    if not any(step.start for step in steps):
        raise Invalid("Start a request first.")
    if failure := first_failure(DryRun(process, made_up), steps):
        raise Conflict(f"This run does not replay on the draft. {failure}")
    people = seated(process, made_up, steps)
    people, prelude = joining(process, made_up) if people is None else (people, [])
    run = DryRun(process, people)
    recorded = with_expectations(run, [*prelude, *steps])
    for name, saved in process.spec.scenarios.items():
        if len(saved) == len(recorded) and list(map(Step.plain, saved)) == list(map(Step.plain, recorded)):
            return name
    name = name_of(run, steps, process.spec.scenarios)
    _add_tests(site, actor, key, {name: recorded}, people)
    return name


def cover_the_rest(site: Site, actor: Actor, key: str) -> Generated:
    """Write and save tests for what no test covers yet."""
    opened = open_process(site, actor, key)
    if not opened.can_save_tests:
        raise Invalid("Tests are saved in a draft, by its admins and testers.")
    generated = in_child(generate, opened.design)
    if generated.scenarios:
        _add_tests(site, actor, key, generated.scenarios, generated.people)
    return generated


def _add_tests(site: Site, actor: Actor, key: str, scenarios: Mapping[str, Sequence[Step]], people: Cast) -> None:
    def change(bench: Workbench) -> Place:
        for name, person in people.items():
            bench.put(Place("person", name), person.plain())
        places = [bench.new_place(Place("scenario"), name) for name in scenarios]
        for place in places:
            bench.put(place, {"steps": scenarios[place.key]})
        return places[0]

    more = f" {counted(len(scenarios) - 1, 'more test')} and" if len(scenarios) > 1 else ""
    edit_draft(site, actor, key, Place("scenario"), change, verb=f"Added{more}")


def accept_result(site: Site, actor: Actor, key: str, name: str, failing_step: int, seen: str | None = None) -> None:
    """Make a test say what now happens, from its failing step to its end. `seen` is the draft's digest."""
    place = Place("scenario", name)

    def change(bench: Workbench) -> Place:
        changed = "The draft has changed meanwhile. Reload the page, and look at the result again."
        require_as_seen(seen, bench.before.digest, changed)
        process = bench.before.process
        steps = process.spec.scenarios.get(name, ())
        failure = first_failure(DryRun(process), steps)
        if failure is None or failure.step != failing_step:
            raise EditError("This test has changed meanwhile. Open it again.")
        sound, rest = steps[: failing_step - 1], steps[failing_step - 1 :]
        first_failure(run := DryRun(process), sound)
        try:
            bench.put(place, {"steps": [*sound, *(new for _, new in rewrites(run, rest) if new)]})
        except ScriptError as error:
            raise EditError(f"{error} Mend this step in the test’s form.") from None
        return place

    edit_draft(site, actor, key, place, change)
