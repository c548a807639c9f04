"""Pickers in a browser."""

from playwright.sync_api import expect

from tests.studio.designing import Designer
from tests.studio.editor.parts.claims import Draft, claim

NAMES = {"cafe": "Café", "izmir": "İzmir", "siobhan o'n": "Siobhán O’Neill", "strasse": "Straße", "재무": "재무팀"}


def test_names_are_found_without_their_accents_and_a_choice_replaces_anyone(site, owner, browse):
    process = claim() | {"groups": {f"G{number}": {"label": name} for number, name in enumerate(NAMES.values())}}
    draft, designer = Draft(site, owner, process | {"visible_to": "anyone"}), Designer(browse("owner"))
    designer.visitor.go("/processes/CLAIM/design")
    picker = designer.form.locator("[name=visible_to] + .ts-wrapper")
    for typed, name in NAMES.items():
        picker.locator("input").fill(typed)
        expect(picker.locator(".option")).to_have_text([f"group{name}"])
    picker.locator(".option").click()
    designer.save()
    assert draft.design.spec.visible_to == ("group:G4",)


def test_the_preview_of_a_form_with_a_picker_can_be_drawn_again_and_again(site, owner, browse):
    Draft(site, owner, claim() | {"fields": {"amount": {"type": "number"}, "buyer": {"type": "person"}}})
    designer = Designer(browse("owner"))
    designer.visitor.go("/processes/CLAIM/form")
    preview = designer.page.locator("#form-preview")
    for place, name in [("field:amount", "Sum"), ("field:buyer", "Purchaser"), ("field:", "Remark")]:
        designer.select(place)
        designer.fill(label=name)
        expect(preview).to_contain_text(name)
        designer.save()
        expect(preview.locator(".ts-wrapper")).to_have_count(1)
    for keys in ("ArrowUp", "ArrowUp", "ArrowDown"):
        designer.page.get_by_role("button", name="Move Remark").press(keys)
        designer.visitor.settle()
        expect(preview.locator(".ts-wrapper")).to_have_count(1)
    designer.add("field:buyer", type="Text")
    expect(preview.locator(".ts-wrapper")).to_have_count(0)


def test_a_countrys_regions_keep_their_order_as_its_name_is_typed(import_case, browse):
    import_case("purchase")
    visitor = browse("owner")
    visitor.go("/processes/PURCHASE/design")
    picker = visitor.page.locator("select[name$=country] + .ts-wrapper")
    picker.evaluate("box => { box.closest('details').open = true }")
    picker.locator(".ts-control input").press_sequentially("United Kingdom")
    regions = ("nationwide holidays only", "England", "Northern Ireland", "Scotland", "Wales")
    expect(picker.locator(".option")).to_have_text([f"United Kingdom ({region})" for region in regions])
