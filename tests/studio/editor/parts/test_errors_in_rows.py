"""A complaint about one row stands in that row."""

from tests.studio.forms import Panel

_TWICE = {f"when-{row}-{name}": text for row in "01" for name, text in [("subject", "amount"), ("test", "gt")]}
MISTAKES = [
    ("REVIEW.RETURNED", {"next-4-row": "1", "next-7-otherwise": "y"}, "next-7-to"),
    ("REVIEW.RETURNED", {"next-4-row": "1", "next-7-to": "no path"}, "next-7-to"),
    ("REVIEW.RETURNED", {"next-1-to": "new:" + "x" * 501}, "next-1-to"),
    ("REVIEW.RETURNED", _TWICE | {"when-0-operand": "1", "when-1-operand": "2"}, "when-1-test"),
    ("REVIEW.REJECTED", {"qualifiers-9-label": "Too dear"}, "qualifiers-9-key"),
    ("REVIEW.REJECTED", {"qualifiers-0-label": "x" * 501}, "qualifiers-0-label"),
    ("REVIEW", {"reminders-1-every": ["1", "d"]}, "reminders-1-after"),
    ("process:", {"calendar-hours": "all day"}, "calendar-hours"),
    ("process:", {"calendar-workdays": None}, "calendar-workdays"),
    ("process:", {"calendar-closed-0-row": "1", "calendar-closed-1-day": "soon"}, "calendar-closed-1-day"),
]


def test_each_mistake_is_shown_beside_its_input(owner, import_case):
    import_case("purchase")
    for place, typed, name in MISTAKES:
        panel = Panel(owner, "PURCHASE", place)
        status = panel.send(**typed).status_code
        assert (status, [alert.get("id") for alert in panel.html.select("[role=alert]")]) == (
            422,
            [f"part-{name}-error"],
        )
