import pytest

from engine.operations.access import CONSOLE
from engine.operations.people.users import set_active
from tests.studio.requests.office import html, is_sent_to_sign_in, words

INTERVENTIONS = [
    ("hand_over", {"seat": "manager", "to": "chair"}, "admin handed the seat of manager to chair"),
    ("move", {"state": "REWORK"}, "admin moved it to Rework"),
]
each_intervention = pytest.mark.parametrize(("does", "values", "told"), INTERVENTIONS)


@each_intervention
def test_only_an_admin_intervenes_with_a_note_and_only_once(office, does, values, told):
    stored = office.purchase()
    form = office.form("admin", stored, does)
    for name in ("requester", "manager"):
        assert not office.page(name, stored).select("#intervene")
        assert "Only an admin" in words(html(form.send(office[name], **values, note="Why")), "[role=alert]")
    assert form.send(office["outsider"], **values, note="Why").status_code == 404
    assert is_sent_to_sign_in(form.send(office.visitor(), **values, note="Why"))
    assert "needs a note" in words(html(form.send(**values)), f"#{does}-form .field-error")
    assert [form.send(**values, note="On leave").status_code for _ in range(2)] == [303, 303]
    story = words(office.page("requester", stored), "#story")
    assert story.count("Intervention") == 1
    assert f"Intervention: {told} On leave" in story


@each_intervention
def test_a_stale_intervention_keeps_its_note(office, does, values, told):
    stored = office.purchase()
    form = office.form("admin", stored, does)
    office.live.decide(stored, "manager", "APPROVED")
    response = form.send(**values, note="On leave")
    assert (response.status_code, office.now(stored).state) == (409, "ORDERED")
    assert "manager chose Approved" in words(html(response), f"#{does}-form .stale")
    assert words(html(response), f"#{does}-form textarea") == "On leave"


def test_the_seat_of_someone_who_has_left_is_on_offer(office):
    stored = office.purchase()
    set_active(office.site, CONSOLE, "manager", False)
    assert words(office.page("admin", stored), "#hand-over-seat option") == "manager"


def test_an_admin_is_told_why_not_in_their_own_request(office):
    page = office.page("admin", office.purchase(by="admin"))
    assert "Nobody intervenes in their own request" in words(page, "#intervene")
    assert not page.select("#intervene form")
