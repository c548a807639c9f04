"""How often a state's outcomes and options are really taken, and putting the draft in that order."""

from collections import Counter, defaultdict
from typing import NamedTuple

from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.keys import PREVIOUS, fold
from engine.definition.spec.places import Place, with_part
from engine.definition.spec.process import OptionSpec, OutcomeSpec
from engine.messages import say
from engine.operations.access import Actor, process_to_test
from engine.operations.counting import catch_up
from engine.operations.designs.drafts import edit_draft
from engine.operations.site import Site
from engine.store.insights.parts import COUNTS
from engine.store.insights.reading import Tallies


class Usage(NamedTuple):
    """In all versions. `options` is by outcome, and then by the option's path."""

    outcomes: Counter[str]
    options: defaultdict[str, Counter[str]]


def usage_of(site: Site, actor: Actor, key: str, state: str) -> Usage:
    usage = Usage(Counter(), defaultdict(Counter))
    with site.database.read_session() as session:
        process_id = process_to_test(session, actor, key)[0].id
    catch_up(site, process_id)
    with site.database.read_connection() as connection:
        moves = Tallies(connection, process_id).added_up(COUNTS).get("moves", {})
    for (left, outcome, option, _), count in moves.items():
        if left == state and outcome:
            usage.outcomes[outcome] += count
            if option:
                usage.options[outcome][option] += count
    return usage


def reorder_by_usage(site: Site, actor: Actor, key: str, state: str) -> None:
    """Most used first, as one edit of the draft. Where order decides what happens, it is left as it is."""
    usage, place = usage_of(site, actor, key, state), Place("state", state)

    def change(bench: Workbench) -> Place:
        if state not in bench.spec.states:
            raise EditError(say("This state has been deleted."))
        outcomes = bench.spec.states[state].outcomes
        for name, outcome in outcomes.items():
            reordered = outcome.model_copy(update={"next": _by_usage(outcome, usage.options[name])})
            bench.spec = with_part(bench.spec, Place("state", state, name), reordered)
        # The clock breaks ties by order, so timed outcomes keep theirs among themselves.
        timed = iter([name for name, outcome in outcomes.items() if outcome.after is not None])
        by_usage = sorted(outcomes, key=lambda name: -usage.outcomes[name])
        order = [name if outcomes[name].after is None else next(timed) for name in by_usage]
        bench.reorder(Place("state", state, ""), order)
        return place

    edit_draft(site, actor, key, place, change, summary=lambda part: say("Reordered by use: %(part)s", part=part))


def _by_usage(outcome: OutcomeSpec, counts: Counter[str]) -> tuple[OptionSpec, ...]:
    """The clock follows the first usable option, and of two with one destination the first stands for both."""
    paths = [fold(option.to) for option in outcome.next]
    may_coincide = PREVIOUS in paths and any(option.then for option in outcome.next)
    if outcome.after is not None or may_coincide:
        return outcome.next
    folded = {fold(path): count for path, count in counts.items()}
    return tuple(sorted(outcome.next, key=lambda option: -folded.get(fold(option.to), 0)))
