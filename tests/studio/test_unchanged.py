"""What a page holds already is not sent again."""

from benchmarks.processes import long_process
from engine.operations.designs.transfer import import_document
from studio.unchanged import HEADER
from tests.studio.forms import Panel


def passages(answer):
    return [(each[:12], each[12:]) for each in answer.text.split("\x1e")[1:]]


def test_after_an_edit_only_the_changed_passages_come(site, owner):
    import_document(site, owner.actor, long_process(60))
    url = "/processes/LONG/gestures/picture"
    held = dict(passages(owner.get(url, headers={HEADER: "none"})))
    Panel(owner, "LONG", "STEP_30").save(label="Step 3O")
    answer, whole = owner.get(url, headers={HEADER: " ".join(held)}), owner.get(url)
    assert "".join(text or held[name] for name, text in passages(answer)) == whole.text
    assert "Step 3O" in answer.text
    assert len(answer.data) < len(whole.data) / 5
