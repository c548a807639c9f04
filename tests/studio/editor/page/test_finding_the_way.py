"""Search, the small map and lanes, on a process that does not fit its frame."""

import pytest
from playwright.sync_api import expect

from engine.formats.process_file import read_file
from engine.operations.designs.transfer import import_document


@pytest.fixture
def page(site, owner, browse):
    import_document(site, owner.actor, read_file("tests/engine/diagram/mortgage.yaml"))
    page = browse(owner.actor.name).page
    page.goto("/processes/MORTGAGE")
    page.wait_for_selector("#stage .state")
    return page


def card(page, key):
    return page.locator(f'#stage .state[data-place="{key}"]')


def test_search_brings_what_it_finds_into_view_and_enter_selects_it(page):
    expect(card(page, "FUNDS_RELEASED")).not_to_be_in_viewport()
    search = page.get_by_label("Find in the diagram")
    search.fill("FÜNDS rel")
    expect(page.locator(".canvas-found")).to_have_text("1 of 1")
    expect(card(page, "FUNDS_RELEASED")).to_be_in_viewport()
    search.press("Enter")
    expect(card(page, "FUNDS_RELEASED")).to_contain_class("is-selected")
    search.fill("nothing like it")
    expect(page.locator(".canvas-found")).to_have_text("0 found")


def test_a_phone_has_room_for_the_search(page):
    page.set_viewport_size({"width": 390, "height": 800})
    search, frame = (
        page.get_by_label("Find in the diagram").bounding_box(),
        page.locator(".canvas-frame").bounding_box(),
    )
    assert search["width"] > 120
    assert search["y"] + search["height"] <= frame["y"]


def test_a_click_on_the_map_goes_there(page):
    small = page.locator(".canvas-map")
    expect(small.locator("g rect")).to_have_count(40)
    expect(card(page, "COMPLETED")).not_to_be_in_viewport()
    size = small.bounding_box()
    small.click(position={"x": size["width"] * 0.8, "y": size["height"] * 0.85})
    expect(card(page, "COMPLETED")).to_be_in_viewport()


def test_lanes_are_a_switch(page):
    page.get_by_text("View", exact=True).click()
    page.get_by_label("Lanes").check()
    expect(page.locator("#stage .lane").first).to_contain_text("The process admins")
    expect(page.locator("#stage .phase")).to_have_count(0)


def test_tracks_fold_and_what_they_hide_is_still_found(site, owner, browse):
    import_document(site, owner.actor, read_file("tests/engine/diagram/tracks.yaml"))
    page = browse(owner.actor.name).page
    page.goto("/processes/MOVE")
    page.locator("#stage [data-fold='track:NETWORK']").click()
    expect(card(page, "NETWORK/CABLE")).to_have_count(0)
    card(page, "WORK").locator(".body").press("f")
    expect(card(page, "PARTY/INVITE")).to_have_count(0)
    page.get_by_label("Find in the diagram").fill("survey")
    expect(page.locator("#stage .is-found")).to_contain_text("Network")
    expect(page.locator("#stage .is-found")).to_be_in_viewport()
    page.locator("#stage [data-unfold=WORK]").click()
    page.locator("#stage [data-place='track:PARTY'] .body").press("ArrowDown")
    expect(card(page, "PARTY/INVITE").locator(".body")).to_be_focused()
