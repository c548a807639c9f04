import pytest

from engine.definition.compile import compile_document
from engine.examples import examples
from engine.run.history.visits import visits
from engine.scenarios.covering.parts import enabled_states
from engine.simulation.traffic import MAX_STEPS, made_up_traffic
from tests.engine.harness import one_state, process

EXAMPLES = {key: each for document in examples() for key, each in compile_document(document).items()}


def histories(*arguments, **settings):
    return [events for _, events in made_up_traffic(*arguments, **settings).lives]


@pytest.mark.parametrize("key", EXAMPLES)
def test_it_reaches_every_state_of_an_example_and_closes_most_requests(key):
    lives, now = made_up_traffic(EXAMPLES[key])
    assert {visit.state for _, events in lives for visit in visits(events)} == {
        state.key for state in enabled_states(EXAMPLES[key])
    }
    assert 150 < sum(situation.request.status != "open" for situation, _ in lives) < len(lives)
    assert max(events[-1].at for _, events in lives) <= now


def test_it_gets_to_the_end_of_a_long_process_whose_outcomes_have_no_types():
    steps = "".join(f"S{n}: {{outcomes: {{YES: {{next: S{n + 1}}}, NO: {{next: END}}}}}}, " for n in range(20))
    ends = "S20: {kind: complete}, END: {kind: denied}"
    long = process(f"states: {{A: {{kind: start, outcomes: {{GO: {{next: S0}}}}}}, {steps}{ends}}}")
    assert any(situation.request.state == "S20" for situation, _ in made_up_traffic(long).lives)


def test_the_seed_decides_everything():
    purchase = EXAMPLES["PURCHASE_REQUEST"]
    assert histories(purchase, 30) == histories(purchase, 30) != histories(purchase, 30, seed=2)


@pytest.mark.parametrize("outcomes", ["", "GO: {next: NOWHERE}", "GO: {next: END, by: field:missing}"])
def test_requests_stay_open_in_a_broken_draft(outcomes):
    assert {situation.request.state for situation, _ in made_up_traffic(process(one_state(outcomes)), 5).lives} == {"A"}


def test_nothing_starts_without_a_start_state():
    assert histories(process("states: {A: {}}")) == []


def test_a_clock_that_never_rests_is_cut_short():
    lives = histories(process(one_state("SPIN: {after: 1m, next: A}")))
    assert 0 < sum(map(len, lives)) < 3 * MAX_STEPS
