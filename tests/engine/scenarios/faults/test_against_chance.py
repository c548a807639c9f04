"""`WAYPOST_TEST_SEEDS=40` tries more processes, and every edit of each."""

import os
from itertools import product
from random import Random

from benchmarks import shapes
from benchmarks.processes import document_of
from engine.definition.compile import compile_document, compile_process
from engine.definition.spec.document import Document
from engine.scenarios.explore.budget import DEFAULT_BUDGET, Budget
from engine.scenarios.faults.fault import Faulty
from engine.scenarios.faults.harmless import Suspects, rules_to_tell_apart, search
from engine.scenarios.faults.judging import is_noticed
from engine.scenarios.faults.planting import planted
from engine.scenarios.faults.suite import Suite
from engine.scenarios.playing.runner import run_scenarios
from engine.scenarios.writing.generate import generate
from tests.engine.checks.small_tracks import FLAVOURS, small_tracks
from tests.engine.scenarios.faults.second_planter import edited, edits, is_shown_by_chance
from tests.random_processes import random_document, random_process

MORE = int(os.environ.get("WAYPOST_TEST_SEEDS", "0"))
SEEDS = range(100, 100 + MORE) if MORE else (14, 16)

WITH_TRACKS = list(product(SEEDS, FLAVOURS)) if MORE else [(1, "people"), (1, "timers"), (2, "lines"), (2, "ways back")]


def with_written_tests(document, key):
    process = compile_document(document)[key]
    spec = generate(process).added_to(document.processes[key])
    return document.model_copy(update={"processes": {**document.processes, key: spec}}).plain()


def fails(process):
    return any(not result.passed for result in run_scenarios(process))


def second_opinion(document, key, most=None):
    """How many of the second planter's faults the written tests notice, and the others that chance can show."""
    file, chance = with_written_tests(document, key), Random(key)
    process = compile_document(Document.model_validate(file))[key]
    assert not fails(process)
    noticed, missed, found = 0, [], edits(file["processes"][key], chance)
    for path, new in chance.sample(found, min(most or len(found), len(found))):
        if faulty := edited(file, key, path, new):
            if fails(faulty):
                noticed += 1
            elif is_shown_by_chance(process, faulty, 0, runs=6 if most else 40):
                missed.append((path, new))
    return noticed, missed


def test_written_tests_notice_the_faults_of_a_second_planter():
    opinions = [second_opinion(random_document(seed), "RANDOM", None if MORE else 40) for seed in SEEDS]
    noticed, missed = sum(each[0] for each in opinions), [fault for each in opinions for fault in each[1]]
    assert noticed > 30
    assert len(missed) <= 0.03 * (noticed + len(missed)), missed


def called_harmless(process):
    faults, faulty = planted(process), Faulty(process)
    suspects = Suspects(search(process, Budget(DEFAULT_BUDGET), rules_to_tell_apart(process, faults)))
    return [(fault, faulty(fault)) for fault in faults if suspects.is_harmless(fault, faulty(fault))]


def test_no_random_run_shows_a_fault_that_is_called_harmless():
    tried = 0
    for seed in SEEDS:
        harmless = called_harmless(process := random_process(seed))
        for fault, faulty in harmless[:: 1 if MORE else 4]:
            assert not is_shown_by_chance(process, faulty, seed, runs=20 if MORE else 4), (seed, fault)
            tried += 1
    assert tried > 20


def test_nor_does_one_among_tracks():
    places = []
    for seed, flavour in WITH_TRACKS:
        process = small_tracks(seed, flavour)
        for number, (fault, faulty) in enumerate(called_harmless(process)):
            if MORE or number % 5 == 0 or fault.place.kind == "track":
                assert not is_shown_by_chance(process, faulty, seed, runs=20 if MORE else 4), (seed, flavour, fault)
                places.append(fault.place)
    assert sum(bool(place.track) for place in places) > 10


def half_tested(process):
    spec = generate(process).added_to(process.written)
    half = spec.model_copy(update={"scenarios": dict(list(spec.scenarios.items())[::2])})
    return compile_process(process.key, half, process.library)


def test_playing_only_the_steps_that_pass_a_fault_gives_the_verdict_of_playing_all():
    looping = 17  # One of its tests expects a refusal for a loop, which tells of no state that it passed.
    tracked = (small_tracks(*each) for each in WITH_TRACKS[0 if MORE else -1 :])
    for process in map(half_tested, [*map(random_process, (*SEEDS, looping)), *tracked]):
        suite, faulty = Suite(process), Faulty(process)
        has_users = "user:" in repr(process.spec)
        for fault in planted(process):
            # Dropping the only mention of a user takes them out of the cast, which fails tests for another reason.
            if not has_users or fault.setting not in ("by", "to", "also_by", "not_by", "line"):
                assert is_noticed(suite, fault, faulty(fault)) == fails(faulty.whole(fault)), fault


def test_it_does_so_too_among_many_options():
    file = with_written_tests(document_of("P", **shapes.centres(14, 7)), "P")
    file["processes"]["P"]["scenarios"] = dict(list(file["processes"]["P"]["scenarios"].items())[::3])
    process = compile_document(Document.model_validate(file))["P"]
    suite, faulty = Suite(process), Faulty(process)
    verdicts = [(is_noticed(suite, each, faulty(each)), fails(faulty.whole(each))) for each in planted(process)]
    assert set(verdicts) == {(True, True), (False, False)}
