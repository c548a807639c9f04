"""Making a draft's tests from dry runs and from the search, and bringing them up to date."""

from collections.abc import Mapping, Sequence

from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.spec.places import Place
from engine.definition.spec.scenario import Step
from engine.messages import say, say_count, sentences
from engine.operations.access import Actor
from engine.operations.designs.drafts import edit_draft
from engine.operations.designs.fault_jobs import writing
from engine.operations.designs.processes import Opened, open_process
from engine.operations.errors import Conflict, Invalid
from engine.operations.jobs import running
from engine.operations.jobs.running import Job
from engine.operations.seen import require_as_seen
from engine.operations.site import Site
from engine.scenarios.faults.planting import planted
from engine.scenarios.playing.cast import Cast
from engine.scenarios.playing.dry_run import DryRun, ScriptError
from engine.scenarios.playing.recording import with_expectations
from engine.scenarios.playing.runner import first_failure
from engine.scenarios.writing.accepting import rewrites
from engine.scenarios.writing.filling_in import filled_in
from engine.scenarios.writing.generate import Generated
from engine.scenarios.writing.naming import name_of
from engine.scenarios.writing.seating import joining, seated

_CHANGED_MEANWHILE = say("The draft has changed meanwhile. Have the tests written again.")
_LOOK_AGAIN = say("The draft has changed meanwhile. Reload the page, and look at the result again.")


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


def begin_writing(site: Site, actor: Actor, key: str, fault: str | None = None, seen: str | None = None) -> Job:
    """Of tests for what no test covers yet, and for the faults that none notices. `keep_written` saves them.

    With the id of a `fault`, only for that. `seen` is the draft's digest.
    """
    return running.start(site, actor, writing, _draft_with(site, actor, key, fault, seen).design.text, fault)


def being_written(site: Site, actor: Actor, opened: Opened, fault: str | None = None) -> Job | None:
    return running.find(site, actor, writing, opened.design.text, fault) if opened.can_save_tests else None


def keep_written(site: Site, actor: Actor, key: str, fault: str | None = None) -> Generated:
    """Once the writing is over, or has been stopped."""
    opened = _draft_to_test(site, actor, key)
    job = being_written(site, actor, opened, fault)
    if job is None or not job.is_over:
        raise Conflict(_CHANGED_MEANWHILE)
    if job.result is None:
        raise Invalid(job.problem or say("This was stopped before it could finish."))
    return _kept(site, actor, opened, job.result)


def write_tests(site: Site, actor: Actor, key: str, fault: str | None = None) -> Generated:
    """Write, wait and save."""
    opened = _draft_with(site, actor, key, fault)
    return _kept(site, actor, opened, running.finish(site, actor, writing, opened.design.text, fault))


def _draft_with(site: Site, actor: Actor, key: str, fault: str | None, seen: str | None = None) -> Opened:
    opened = _draft_to_test(site, actor, key)
    require_as_seen(seen, opened.design.digest, _CHANGED_MEANWHILE)
    if fault and all(each.id != fault for each in planted(opened.design.process)):
        raise Invalid(say("No such fault is planted in the draft. Plant the faults again."))
    return opened


def _draft_to_test(site: Site, actor: Actor, key: str) -> Opened:
    opened = open_process(site, actor, key)
    if not opened.can_save_tests:
        raise Invalid(say("Tests are saved in a draft, by its admins and testers."))
    return opened


def _kept(site: Site, actor: Actor, opened: Opened, generated: Generated) -> Generated:
    if generated.scenarios:
        _add_tests(site, actor, opened.key, generated.scenarios, generated.people, opened.design.digest)
    return generated


def _add_tests(
    site: Site, actor: Actor, key: str, scenarios: Mapping[str, Sequence[Step]], people: Cast, seen: str | None = None
) -> None:
    def change(bench: Workbench) -> Place:
        require_as_seen(seen, bench.before.digest, _CHANGED_MEANWHILE)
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
        require_as_seen(seen, bench.before.digest, _LOOK_AGAIN)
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


def fill_in_tests(site: Site, actor: Actor, key: str) -> str:
    """Give every test's start the required values that it lacks, as one edit. Says what was done."""
    design = _draft_to_test(site, actor, key).design
    if not (tests := filled_in(design.process)):
        raise Invalid(say("No example values fit. Give them in each test’s form."))
    done = say_count("Filled in %(count)s test", "Filled in %(count)s tests", len(tests))

    def change(bench: Workbench) -> Place:
        require_as_seen(design.digest, bench.before.digest, _LOOK_AGAIN)
        for name, steps in tests.items():
            bench.put(Place("scenario", name), {"steps": steps})
        return Place("scenario", next(iter(tests)))

    edit_draft(site, actor, key, Place("scenario"), change, summary=lambda _: done)
    return done
