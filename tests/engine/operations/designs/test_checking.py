"""The checker, with real children. A slow search is always called off before it ends."""

import os
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from engine.operations.designs import checking
from engine.operations.designs.checking import Checker, in_child
from engine.operations.errors import Throttled
from tests.searches import design_of, quick, slow, tiny, until


@pytest.fixture
def checker():
    checker = Checker()
    yield checker
    for key, version in [*checker._current]:
        checker.ask(design_of(tiny(), key), version)
    until(lambda: not checker._searches)


def niceness(process):
    return os.nice(0)


def long_ones():
    return [child for child in psutil.Process().children() if child.nice() > os.nice(0)]


def test_a_large_process_is_checked_by_children_that_stay(checker):
    checking.children.close()
    before, seen = set(psutil.Process().children()), set()
    for size in range(40, 46):
        verdict = checker.wait_for(design := design_of(quick(size)))
        assert (verdict.report.complete, {finding.code for finding in verdict.report.errors}) == (True, {"stuck"})
        assert checker.ask(design) is verdict
        seen |= set(psutil.Process().children()) - before
    assert len(seen) == checking.MAX_IDLE_CHILDREN


def test_a_slow_search_tells_its_errors_holds_up_no_other_and_ends_when_out_of_date(checker):
    design = design_of(slow())
    assert checker.ask(design) is None
    until(lambda: checker.underway(design).findings and long_ones())
    assert checker.underway(design).findings[0].code == "condition_overlap"
    assert checker.underway(design).states_reached > 100
    assert checker.wait_for(design_of(quick(), "OTHER")).report.complete
    assert checker.wait_for(design_of(quick()), version=1).report.complete
    assert checker.ask(design) is None

    checker.ask(design_of(tiny()))
    until(lambda: not checker.underway(design))
    assert (checker.known(design), long_ones()) == (None, [])


def test_long_searches_take_turns_and_leave_room_for_a_quick_one(checker, monkeypatch):
    monkeypatch.setattr(checking, "MAX_SEARCHES", 2)
    monkeypatch.setattr(checking, "MAX_LONG_SEARCHES", 1)
    checker.ask(first := design_of(slow(), "FIRST"))
    until(long_ones)
    checker.ask(second := design_of(slow(), "SECOND"))
    assert checker.wait_for(design_of(quick())).report.complete
    assert (checker.underway(first).is_queued, checker.underway(second).is_queued) == (False, True)
    checker.ask(design_of(tiny(), "FIRST"))
    until(lambda: not checker.underway(second).is_queued)


def test_a_caller_who_waits_gets_an_answer_though_the_draft_has_changed(checker):
    design = design_of(slow(20))
    with ThreadPoolExecutor(1) as threads:
        waiting = threads.submit(checker.wait_for, design)
        until(lambda: checker.underway(design))
        checker.ask(design_of(tiny()))
        assert waiting.result().report.errors


def test_only_so_many_may_wait_for_long_searches(checker, monkeypatch):
    monkeypatch.setattr(checking, "MAX_WAITERS", 0)
    with pytest.raises(Throttled):
        checker.wait_for(design := design_of(slow()))
    assert checker.underway(design)
    assert checker.wait_for(design_of(quick(), "OTHER")).report.complete


def test_other_heavy_work_has_low_priority_and_leaves_no_child_behind():
    assert in_child(niceness, design_of(tiny())) > os.nice(0)
    assert long_ones() == []


def test_the_states_of_tracks_count_towards_a_process_being_too_large_to_check_at_once(checker, monkeypatch):
    monkeypatch.delattr(checking, "check")
    holder = {
        "kind": "start",
        "tracks": {"WORK": {"states": quick()["states"]}},
        "outcomes": {"DONE": {"ends": "complete"}},
    }
    assert checker.wait_for(design_of({"states": {"HOLDER": holder}})).report.complete
