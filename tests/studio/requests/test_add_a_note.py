from tests.studio.requests.office import html, is_sent_to_sign_in, words


def test_whoever_may_see_a_request_adds_a_note_once_even_after_it_has_closed(office):
    stored = office.purchase()
    forms = {name: office.form(name, stored, "note") for name in ("requester", "manager")}
    office.live.decide(stored, "manager", "APPROVED")
    for name, form in forms.items():
        assert [form.send(text=f"<i>{name}</i> 감사").status_code for _ in range(2)] == [303, 303]
    assert forms["manager"].send(office["outsider"], text="Hello").status_code == 404
    assert is_sent_to_sign_in(forms["manager"].send(office.visitor(), text="Hello"))
    story = words(office.page("requester", stored), "#story")
    assert story.count("added a note") == 2
    assert "manager added a note <i>manager</i> 감사" in story


def test_an_empty_note_is_refused_beside_its_box(office):
    response = office.form("requester", office.purchase(), "note").send(text=" ")
    assert response.status_code == 422
    assert "The note is empty" in words(html(response), "#remark-text-error")
