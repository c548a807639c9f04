"""Moving a dry run on."""

from playwright.sync_api import expect

from tests.studio.forms import complaints, html_of
from tests.studio.trying.runs import act


def test_what_was_typed_outlasts_a_change_of_person_and_of_the_clock(import_case, browse):
    import_case("purchase")
    visitor = browse("owner")
    page = visitor.page
    visitor.go("/processes/PURCHASE/try")

    def act_as(name):
        page.get_by_label("Act as").select_option(name)
        visitor.settle()

    page.get_by_label("Amount").fill("-4")
    visitor.press("Start")
    act_as("boss")
    expect(page.get_by_label("Amount")).to_have_value("-4")
    page.get_by_label("Amount").fill("9000")
    act_as("requester")
    visitor.press("Start")
    page.get_by_label("Note").fill("Fine by me")
    act_as("fin")
    visitor.press("Wait")
    expect(page.get_by_label("Act as")).to_have_value("fin")
    act_as("boss")
    visitor.press("Approved")
    expect(page.locator(".timeline blockquote").last).to_have_text("Fine by me")
    expect(page.get_by_label("Note", exact=True)).to_be_empty()


def test_a_refusal_stands_beside_its_field_and_keeps_what_was_typed(owner, import_case):
    import_case("purchase")
    response = act(owner, data={"title": "Chairs", "data-amount": "-4"})
    assert response.status_code == 422
    assert "at least 0" in html_of(response).select_one("#data-amount-error").text
    assert html_of(response).select_one("[name=title]")["value"] == "Chairs"


def test_numbers_are_read_as_the_readers_language_writes_them(owner, import_case):
    import_case("purchase")
    for language, typed, shown in [
        ("de-DE", "1.234,5", "1.234,5"),
        ("en-US", "1,234.5", "1,234.5"),
        ("fr", "1 234,5", "1\u202f234,5"),
        ("ko", "１２３４.５", "1,234.5"),
    ]:
        owner.environ_base["HTTP_ACCEPT_LANGUAGE"] = language
        assert html_of(act(owner, data={"data-amount": typed}, step=0)).select_one("#fold-data dd").text == shown
    for language, typed in [("en", "1,5"), ("de", "1.5"), ("en", "1.234,5"), ("en", "NaN"), ("en", "12,34,5")]:
        owner.environ_base["HTTP_ACCEPT_LANGUAGE"] = language
        assert "could be read in two ways" in complaints(act(owner, data={"data-amount": typed}, step=0))


def test_the_clock_and_stand_ins(owner, import_case):
    import_case("purchase")
    act(owner, data={"data-amount": "1"})
    page = html_of(act(owner, does="people", data={"person": "boss", "change": "away:fin"}))
    assert "fin" in page.select_one("#waiting-for").text
    timeline = html_of(act(owner, does="wait", data={"span": ["7", "d"]})).select_one(".timeline").text
    assert timeline.count("Still waiting") == 4
    assert "Expired automatically" in timeline
