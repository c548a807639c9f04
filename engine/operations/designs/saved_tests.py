"""Making a draft's tests from dry runs and from the search, and bringing them up to date."""

from collections.abc import Mapping, Sequence

from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.spec.places import Place
from engine.definition.spec.scenario import Step
from engine.messages import say, say_count, sentences
from engine.operations.access import Actor
from engine.operations.designs.checking import in_child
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
        raise Invalid(say("Start a request first."))
    if failure := first_failure(DryRun(process, made_up), steps):
        raise Conflict(sentences(say("This run does not replay on the draft."), str(failure)))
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
        raise Invalid(say("Tests are saved in a draft, by its admins and testers."))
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

    def summary(first: str) -> str:
        more = len(scenarios) - 1
        return say_count(
            "Added %(count)s more test and %(test)s", "Added %(count)s more tests and %(test)s", more, test=first
        )

    edit_draft(site, actor, key, Place("scenario"), change, summary=summary if len(scenarios) > 1 else None)


def accept_result(site: Site, actor: Actor, key: str, name: str, failing_step: int, seen: str | None = None) -> None:
    """Make a test say what now happens, from its failing step to its end. `seen` is the draft's digest."""
    place = Place("scenario", name)

    def change(bench: Workbench) -> Place:
        changed = say("The draft has changed meanwhile. Reload the page, and look at the result again.")
        require_as_seen(seen, bench.before.digest, changed)
        process = bench.before.process
        steps = process.spec.scenarios.get(name, ())
        failure = first_failure(DryRun(process), steps)
        if failure is None or failure.step != failing_step:
            raise EditError(say("This test has changed meanwhile. Open it again."))
        sound, rest = steps[: failing_step - 1], steps[failing_step - 1 :]
        first_failure(run := DryRun(process), sound)
        try:
            bench.put(place, {"steps": [*sound, *(new for _, new in rewrites(run, rest) if new)]})
        except ScriptError as error:
            raise EditError(sentences(str(error), say("Mend this step in the test’s form."))) from None
        return place

    edit_draft(site, actor, key, place, change)
