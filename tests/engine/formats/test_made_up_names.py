"""What an import must name itself is labelled in its reader's language, under keys that are the same for everyone."""

import re

import pytest

from engine.formats.catalog import read_any, write_any
from engine.messages import read_in, worded
from tests.engine.formats.bpmn.drawing import end, flow, flows, gateway, model, node, task
from tests.engine.formats.samples import EXAMPLES, only_process

TIMER = "<timerEventDefinition><timeDuration>P2D</timeDuration></timerEventDefinition>"
MODEL = model(
    *(task(name) for name in ("審査", "決裁", "法務", "経理", "支払")),
    node("userTask", "unnamed"),
    node("boundaryEvent", "late", inside=TIMER, attachedToRef="審査"),
    gateway(),
    *(node("inclusiveGateway", name) for name in ("split", "join")),
    *(end(name, "") for name in ("e1", "e2")),
    flows("s>審査 審査>g g>決裁 g>unnamed unnamed>決裁 late>e2"),
    flows("決裁>split split>経理 法務>join 経理>join join>支払 支払>e1"),
    flow("split>法務", when="${点検.必要()}"),
)
TABLE = "状態,結果,次の状態,条件\n審査,,決裁,\n決裁,承認,完了,急ぎの場合\n"


def words_by_key(filename, text, language):
    with read_in(language):
        process = only_process(read_any(text.encode(), filename).document)
    states = process.states.items()
    outcomes = {(path, key): each for path, state in states for key, each in state.outcomes.items()}
    return {key: f"{part.label} {part.description}" for key, part in (*states, *outcomes.items())}


@pytest.mark.parametrize("language", ["ja", "ko"])
@pytest.mark.parametrize(("filename", "text"), [("a.bpmn", MODEL), ("a.csv", TABLE)], ids=["bpmn", "table"])
def test_they_are_in_the_readers_language_under_the_same_keys(filename, text, language):
    english, own = (words_by_key(filename, text, each) for each in ("en", language))
    assert list(own) == list(english)
    assert any(re.search("[A-Za-z]", words) for words in english.values())
    assert [words for words in own.values() if re.search("[A-Za-z]", words)] == []


def test_the_notes_quote_them_as_they_are_labelled():
    with read_in("ja"):
        notes = " ".join(map(worded, read_any(MODEL.encode(), "a.bpmn").notes))
    assert "の後に終了」" in notes and "End" not in notes


def test_our_own_export_gains_none_of_them():
    for document in EXAMPLES.values():
        with read_in("ja"):
            reading = read_any(write_any(document, "bpmn").content, "a.bpmn")
        assert (reading.document.processes, reading.notes) == (document.processes, ())
