"""Filling in a page's form without a browser, and sending it as one would."""

from bs4 import BeautifulSoup
from werkzeug.datastructures import MultiDict

HTMX = {"HX-Request": "true", "HX-Target": "panel"}


def values_of(form):
    """What a browser would send for this form as it stands, but for the CSRF token, which the client adds."""
    sent = MultiDict()
    for field in form.select("input[name]:not([name=csrf_token]), select[name], textarea[name]"):
        if field.find_parent("template"):
            continue
        if field.name == "select":
            chosen = field.select("option[selected]") or (
                [] if field.has_attr("multiple") else field.select("option")[:1]
            )
            for option in chosen:
                sent.add(field["name"], option["value"])
        elif field.name == "textarea":
            sent.add(field["name"], field.text.removeprefix("\r").removeprefix("\n").replace("\n", "\r\n"))
        elif field.get("type") not in ("checkbox", "radio", "file") or field.has_attr("checked"):
            is_one_line = field.get("type", "text") == "text"
            sent.add(field["name"], field.get("value", "").replace("\n", "" if is_one_line else "\r\n"))
    return sent


def html_of(response):
    return BeautifulSoup(response.text, "html.parser")


def complaints(response):
    return " ".join(alert.get_text(" ", strip=True) for alert in html_of(response).select("[role=alert]"))


def _editor_in(response):
    """The board and the header come after it, and parsing them too would take most of a test's time."""
    return BeautifulSoup(response.text.partition('<section id="board"')[0], "html.parser").select_one(".editor")


class Panel:
    """The form of one part."""

    def __init__(self, client, key, at, tab="design"):
        self.client = client
        response = client.get(f"/processes/{key}/{tab}", query_string={"at": at}, headers=HTMX)
        assert response.status_code == 200, response.text
        self._html, self._unread = None, response

    @property
    def html(self):
        """As the latest answer with a form had it. Most tests never look at their last one."""
        if self._unread is not None:
            self._html, self._unread = _editor_in(self._unread) or self._html, None
        return self._html

    def add_row(self, name):
        """As the script does."""
        rows = self.html.select_one(f'[data-rows="{name}"]')
        blank = rows.find_next_sibling("template").decode_contents()
        number = len(rows.find_all("li", recursive=False))
        rows.append(BeautifulSoup(blank.replace(f"{name}-NUMBER", f"{name}-{number}"), "html.parser"))

    def send(self, do="save", headers=None, **changes):
        """A change of None unticks or removes. `__` in a name stands for `-`."""
        values = values_of(self.html)
        for name, value in changes.items():
            values.setlist(
                name.replace("__", "-"), [] if value is None else value if isinstance(value, list) else [value]
            )
        values["do"] = do
        response = self.client.post(self.html["hx-post"], data=values, headers=HTMX | (headers or {}))
        self._unread = response
        return response

    def save(self, **changes):
        response = self.send(**changes)
        assert response.status_code == 200, complaints(response) or response.text
        return response
