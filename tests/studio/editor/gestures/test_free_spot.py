"""A part's buttons stand where they hide no words."""

import pytest

from tests.studio.drawing import Drawer

_HIDDEN_BY_EACH = """() => parts.all(":is(.state, .caption)[data-place]").flatMap((part) => {
  parts.focus(part);
  htmx.trigger(part, "bring-in");
  htmx.trigger(stage, "focusin");
  const buttons = [...document.querySelectorAll(".pad:not([hidden]) button")].map((each) => each.getBoundingClientRect());
  const covers = (words) => buttons.some((each) => each.width && words.left < each.right && each.left < words.right && words.top < each.bottom && each.top < words.bottom);
  return buttons.length ? [[part.dataset.place, parts.all("[data-place] > text").filter((each) => covers(each.getBoundingClientRect())).map((each) => each.textContent)]] : [];
})"""  # noqa: E501


@pytest.mark.parametrize(("case", "key"), [("purchase", "PURCHASE"), ("leave", "LEAVE")])
def test_the_buttons_cover_no_label(import_case, browse, case, key):
    import_case(case)
    drawer = Drawer(browse("owner")).open(key)
    for direction in ("right", "down"):
        drawer.page.locator(f"[name=direction][value={direction}]").evaluate("input => input.click()")
        drawer.rest()
        drawer.page.wait_for_selector("#stage:not(.htmx-request)")
        drawer.rest()
        hidden = drawer.page.evaluate(_HIDDEN_BY_EACH)
        assert len(hidden) > 8
        assert [each for each in hidden if each[1]] == []
