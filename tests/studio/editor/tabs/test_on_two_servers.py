"""Two designers, each at a server process of their own, over one PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
import requests
from bs4 import BeautifulSoup

from engine.operations.access import CONSOLE
from engine.operations.people.accounts import add_user
from engine.operations.people.members import grant_role
from tests.operating.programs import LOOPBACK, Program, reserved_port
from tests.servers import eventually
from tests.studio.browsing import PASSWORD
from tests.studio.editor.parts.claims import Draft
from tests.studio.forms import HTMX, complaints, values_of

DESIGN = "/processes/CLAIM/design"


class Remote:
    """Someone signed in to a real server, with the calls of the test client."""

    def __init__(self, session, port, actor):
        self._session, self._address, self.actor = session, f"http://{LOOPBACK}:{port}", actor
        session.trust_env = False
        eventually(self._answers)
        self.page("/sign-in")
        assert self.post("/sign-in", data={"name": actor.name, "password": PASSWORD}).ok
        self.page("/processes")

    def _answers(self):
        with suppress(requests.ConnectionError):
            return self.get("/sign-in").ok

    def get(self, url, query_string=None, headers=None):
        return self._session.get(self._address + url, params=query_string, headers=headers)

    def post(self, url, data=None, headers=None):
        pairs = list(data.items(multi=True)) if hasattr(data, "getlist") else data
        return self._session.post(self._address + url, pairs, headers={"X-CSRFToken": self._token, **(headers or {})})

    def page(self, url):
        page = BeautifulSoup(self.get(url).text, "html.parser")
        self._token = page.select_one("[name=csrf-token]")["content"]
        return page

    def press(self, url, selector):
        return self.post(self.page(url).select_one(selector)["hx-post"], headers=HTMX)


@pytest.fixture
def designers(postgresql_site, tmp_path):
    site, people = postgresql_site, []
    with ExitStack() as stack:
        for name in ("ada", "lee"):
            actor, port = add_user(site, CONSOLE, name, PASSWORD, designer=True), stack.enter_context(reserved_port())
            stack.enter_context(Program(site.home, ["serve", "--port", port], tmp_path / "log"))
            people.append(Remote(stack.enter_context(requests.Session()), port, actor))
        draft = Draft(site, people[0])
        grant_role(site, people[0].actor, draft.key, "admin", ["lee"])
        yield draft, *people


def test_of_two_saves_of_one_part_one_wins_and_the_other_is_told(designers):
    draft, *both = designers
    for turn in range(5):
        forms = {f"{each.actor.name} {turn}": draft.form("CHECK", client=each) for each in both}
        with ThreadPoolExecutor() as pool:
            answers = {phase: pool.submit(form.send, phase=phase) for phase, form in forms.items()}
        won, lost = sorted(answers, key=lambda phase: answers[phase].result().status_code)
        assert [answers[phase].result().status_code for phase in (won, lost)] == [200, 409]
        assert f"{won[:3]} changed this while you were editing it" in complaints(answers[lost].result())
        assert (draft.design.spec.states["CHECK"].phase, values_of(forms[lost].html)["phase"]) == (won, lost)
        # The loser's form is now up to date, however the two calls overlapped.
        forms[lost].save()

    question = draft.form("FINANCE", client=both[0])
    question.send("ask")
    draft.form("FINANCE.REJECTED", client=both[1]).save(require="note")
    assert "lee changed this" in complaints(question.send("delete"))


def test_each_sees_the_others_edits_undos_and_library_at_once(designers):
    draft, ada, lee = designers

    def outline_for(person):
        return person.page(DESIGN).select_one("#board").text

    assert "Archive" not in outline_for(lee)
    draft.form("CHECK.REJECTED", client=ada).save(**{"next-0-to": "new:Archive"})
    assert "Archive" in outline_for(lee)
    assert "Archive" in lee.page("/library/states/").text
    assert lee.press(DESIGN, "#undo").status_code == 409
    assert ada.press(DESIGN, "#undo").ok
    assert "Archive" not in outline_for(lee) + lee.page("/library/states/").text
    assert ada.press(DESIGN, "#redo").ok
    assert "Archive" in outline_for(lee)

    stale = draft.form("FINANCE", client=ada)
    wording = lee.page("/library/states/FINANCE").select_one("#wording")
    assert lee.post(wording["hx-post"], values_of(wording).to_dict() | {"label": "Treasury"}, HTMX).ok
    assert stale.send(phase="Money").status_code == 409
    assert "Treasury" in outline_for(ada)
