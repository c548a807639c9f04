from playwright.sync_api import expect


def test_a_typed_description_is_kept_or_asked_about(owner, import_case, browse):
    import_case("job-applications")
    person, asked = browse("owner"), []
    page = person.page
    person.go("/library/states/INTERVIEW")
    description = page.get_by_label("Description")
    description.fill("An hour, with two people")
    page.locator("#child-name").fill("Postponed")
    person.press("Add the outcome")
    expect(description).to_have_value("An hour, with two people")

    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.locator("#found a").first.click()
    assert len(asked) == 1
    person.press("Save")
    page.locator("#found a").first.click()
    expect(page.locator("#item-name")).not_to_have_text("Interview")
    assert len(asked) == 1
