from playwright.sync_api import expect

PROCESS = """
fields: {amount: {type: number}, kind: {type: choice, choices: [IT, Travel]}, owner: {type: person}}
test_people: {lee: {}}
states: {A: {kind: start, outcomes: {OK: {ends: complete}}}}
"""


def test_the_values_box_follows_the_field_and_keeps_what_is_being_typed(office_for, browse):
    office = office_for(PROCESS)
    office.live.start(title="Desk", data={"amount": 1200, "kind": "IT"})
    office.live.start(title="Train", data={"amount": 12, "kind": "Travel", "owner": "lee"})
    office["admin"]
    admin = browse("admin")
    page, titles = admin.page, admin.page.locator(".request-title")
    admin.go("/requests?process=P")
    field = page.locator("select[name=field]")

    field.select_option("amount")
    page.locator("#value-of-P-amount input").press_sequentially("12")
    expect(titles).to_have_text(["Train"])
    admin.type("00")
    expect(titles).to_have_text(["Desk"])

    field.select_option("kind")
    page.locator("#value-of-P-kind select").select_option("Travel")
    expect(titles).to_have_text(["Train"])

    field.select_option("owner")
    expect(titles).to_have_text(["Train", "Desk"])
    admin.pick(page.locator("#value-of-P-owner select"), "lee")
    expect(titles).to_have_text(["Train"])
