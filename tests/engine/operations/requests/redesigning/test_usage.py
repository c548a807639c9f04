from engine.operations.designs.processes import open_process
from engine.operations.requests.redesigning.usage import reorder_by_usage, usage_of
from tests.engine.harness import one_state
from tests.live import Live


def test_the_most_used_come_first_but_what_the_clock_takes_keeps_its_order(any_site):
    timed = "FIRST: {after: 1d, next: B}, SECOND: {after: 1d, by: admins, next: [B, END]}"
    live = Live(any_site, one_state(f"{timed}, RARE: {{next: B}}, USUAL: {{next: [B, END]}}"))
    for outcome, path in (("USUAL", "END"), ("USUAL", "END"), ("USUAL", "B"), ("SECOND", "END")):
        live.decide(live.start(), "admin", outcome, next=path)
    usage = usage_of(any_site, live["admin"], "P", "A")
    assert (usage.outcomes, usage.options["USUAL"]) == ({"USUAL": 3, "SECOND": 1}, {"END": 2, "B": 1})
    reorder_by_usage(any_site, live["admin"], "P", "A")
    draft = open_process(any_site, live["admin"], "P")
    order = [(key, [o.to for o in outcome.next]) for key, outcome in draft.design.spec.states["A"].outcomes.items()]
    assert order == [("USUAL", ["END", "B"]), ("FIRST", ["B"]), ("SECOND", ["B", "END"]), ("RARE", ["B"])]
    assert draft.undo.summary == "Reordered by use: A"
