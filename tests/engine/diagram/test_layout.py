import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import graphviz
import psutil
import pytest

from benchmarks.diagram import only_process
from benchmarks.processes import long_process
from engine.diagram import layout
from engine.diagram.layout import MAX_IDLE_CHILDREN, LayoutError, lay_out, warm_up


def default_dot(process):
    """A node for each state and a labelled edge for each transition, with no settings."""
    graph = graphviz.Digraph()
    for state in process.states.values():
        graph.node(state.key, state.label)
        for outcome in state.outcomes.values():
            for option in outcome.options:
                graph.edge(state.key, option.state, outcome.label)
    return graph.source


SMALL = "digraph { a -> b }"
ENDLESS = default_dot(only_process(long_process(400)))


@pytest.fixture(autouse=True)
def no_idle_children():
    layout.children.close()


@pytest.fixture
def children():
    """Those that have started since the test began."""
    before = set(psutil.Process().children())
    return lambda: set(psutil.Process().children()) - before


def test_a_child_is_reused(children):
    warm_up()
    first = children()
    assert b"<svg" in lay_out(SMALL, "svg")
    assert children() == first != set()


def test_few_children_stay_after_a_rush(children):
    with ThreadPoolExecutor(5) as threads:
        pictures = list(threads.map(lambda name: lay_out(f"digraph {{ {name} }}", "svg"), "abcde"))
    assert all(f">{name}</text>".encode() in picture for name, picture in zip("abcde", pictures, strict=True))
    assert len(children()) <= MAX_IDLE_CHILDREN


def test_a_slow_layout_is_stopped_and_holds_up_no_other(monkeypatch):
    monkeypatch.setattr(layout, "TIMEOUT_SECONDS", 3)
    with ThreadPoolExecutor(1) as threads:
        slow = threads.submit(lay_out, ENDLESS, "svg")
        assert b"<svg" in lay_out(SMALL, "svg")
        assert not slow.done()
        with pytest.raises(LayoutError, match=r"more than 3 seconds.*Show the neighbourhood"):
            slow.result()


def test_a_failure_is_a_sentence_and_the_next_layout_works():
    with pytest.raises(LayoutError, match="could not lay out"):
        lay_out("digraph {", "svg")
    assert b"<svg" in lay_out(SMALL, "svg")


def test_a_child_that_died_while_idle_is_replaced(children):
    warm_up()
    (child,) = children()
    child.kill()
    child.wait()
    assert b"<svg" in lay_out(SMALL, "svg")


def test_children_end_when_their_parent_is_killed():
    program = "from engine.diagram.layout import warm_up; warm_up(); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        orphans = psutil.Process(parent.pid).children()
        parent.kill()
    _, left = psutil.wait_procs(orphans, timeout=2)
    assert orphans
    assert all(orphan.status() == psutil.STATUS_ZOMBIE for orphan in left)
