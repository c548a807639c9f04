"""Requests in an imported process, held against tokens in the model."""

import random
from itertools import count

import pytest

from engine.checks.thorough import check
from engine.definition.compile import compile_document
from engine.formats.catalog import read_any
from engine.formats.errors import FileError
from tests.engine.formats.bpmn.drawing import end, flow, model, node
from tests.engine.formats.bpmn.tokens import Model, pairs_allowed, walk
from tests.engine.formats.samples import OUTSIDE, needs_outside

REFERENCE = [path for path in sorted(OUTSIDE.glob("reference/*.bpmn")) if path.stem != "B.2.0"]
REMINDER = "Send reminder email"  # a task that becomes no state


def pairs_done(content, walks):
    """For each process: its model, and the pairs of tasks that requests do in a row."""
    chance = random.Random(0)
    for place, process in enumerate(compile_document(read_any(content, "a.bpmn").document).values()):
        assert not [each for each in check(process).findings if each.severity == "error"]
        tokens = Model(content, place)
        pairs, has_closed = set(), False
        for number in range(400):
            done, closed = walk(process, tokens, chance)
            pairs, has_closed = pairs | done, has_closed or closed
            if number >= walks and tokens.tasks <= {REMINDER, *(task for _, task in pairs)}:
                break
        assert has_closed
        yield tokens, pairs


@needs_outside
@pytest.mark.parametrize("path", REFERENCE, ids=lambda path: path.stem)
def test_a_reference_model_keeps_its_order_of_work_and_every_task(path):
    for tokens, pairs in pairs_done(path.read_bytes(), 10):
        assert tokens.tasks - {task for _, task in pairs} <= {REMINDER}


@needs_outside
def test_the_one_reference_model_that_is_refused_has_a_flow_that_no_nesting_can_express():
    with pytest.raises(FileError, match=r"No nesting.* from task “Task 6” to parallel gateway “Parallel Gateway 2”"):
        read_any((OUTSIDE / "reference" / "B.2.0.bpmn").read_bytes(), "a.bpmn")


def nested(chance, depth, numbers):
    """The XML of a random part, with the ids by which it is entered and left."""
    name = f"n{next(numbers)}"
    kind = chance.choice(["row", "parallel", "parallel", "exclusive", "loop", "inside"]) if depth else "task"
    if kind == "task":
        return (
            node("task", f"{name}a", f"{name}a") + node("task", name, name) + flow(f"{name}a>{name}"),
            f"{name}a",
            name,
        )
    parts = [nested(chance, chance.randrange(depth), numbers) for _ in range(1 if kind in ("loop", "inside") else 2)]
    xml, (_, first, last) = "".join(part[0] for part in parts), parts[0]
    if kind == "row":
        return xml + flow(f"{last}>{parts[1][1]}"), first, parts[1][2]
    if kind == "inside":
        events = node("startEvent", f"{name}s") + end(f"{name}e") + flow(f"{name}s>{first}") + flow(f"{last}>{name}e")
        return node("subProcess", name, name, xml + events), name, name
    tag = "parallelGateway" if kind == "parallel" else "exclusiveGateway"
    xml += node(tag, f"{name}i") + node(tag, f"{name}o")
    xml += "".join(flow(f"{name}i>{first}") + flow(f"{last}>{name}o") for _, first, last in parts)
    return xml + (flow(f"{name}o>{name}i") if kind == "loop" else ""), f"{name}i", f"{name}o"


@pytest.mark.parametrize("seed", range(18))
def test_a_random_nested_model_allows_the_same_orders_of_work(seed):
    xml, first, last = nested(random.Random(seed), 3, count())
    content = model(xml, end(), flow(f"s>{first}"), flow(f"{last}>e")).encode()
    ((tokens, pairs),) = pairs_done(content, 25)
    allowed = pairs_allowed(tokens)
    assert {task for _, task in pairs} == tokens.tasks
    assert len(pairs) > 0.7 * len(allowed)
