from tests.studio.requests.office import html, is_sent_to_sign_in, words


def test_only_a_process_admin_lets_more_people_see_a_request(office):
    stored = office.purchase()
    form = office.form("admin", stored, "stakeholders")
    for name in ("requester", "manager"):
        assert not office.page(name, stored).select("#add-stakeholders")
        assert form.send(office[name], people="chair").status_code == 422
    assert form.send(office["outsider"], people="outsider").status_code == 404
    assert is_sent_to_sign_in(form.send(office.visitor(), people="chair"))
    assert office.now(stored).stakeholders == frozenset()
    assert form.send(people=["outsider", "chair"]).status_code == 303
    assert words(office.page("outsider", stored), ".chips li") == "chair outsider"


def test_an_unknown_person_is_refused_beside_the_picker(office):
    response = office.form("admin", office.purchase(), "stakeholders").send(people="nobody-here")
    assert "no active user called “nobody-here”" in words(html(response), "#stakeholders-people-error")
