"""People at a published process, who send its forms as a browser would."""

from bs4 import BeautifulSoup
from werkzeug.datastructures import MultiDict

from engine.operations.access import CONSOLE
from engine.operations.people.accounts import account_named, add_user, hash_password
from engine.operations.requests.opening import open_request
from engine.run.history.events import Voted
from tests.studio.browsing import PASSWORD

PURCHASE = "PURCHASE_REQUEST"


class Office:
    """`office["manager"]` is a signed-in client. A name that the process does not know becomes an outsider."""

    def __init__(self, live, visitor):
        self.live, self.site, self.visitor, self._clients = live, live.site, visitor, {}
        with self.site.database.write_session() as session:
            for name in live.actors:
                account_named(session, name).password_hash = hash_password(PASSWORD)

    def __getitem__(self, name):
        if name not in self._clients:
            if name not in self.live.actors:
                self.live.actors[name] = add_user(self.site, CONSOLE, name, PASSWORD)
            client = self._clients[name] = self.visitor()
            assert client.post("/sign-in", data={"name": name, "password": PASSWORD}).status_code == 303
        return self._clients[name]

    def purchase(self, amount=100, title="Two monitors", **more):
        return self.live.start(title=title, data={"amount": amount}, **more)

    def at_the_board(self):
        return self.live.decide(self.purchase(9000), "manager", "APPROVED")

    def page(self, name, stored):
        return self[name].page(f"/requests/{stored.id}")

    def form(self, name, stored, does="decide"):
        return Filled(self[name], self.page(name, stored), f"{does}-form")

    def opened(self, stored):
        return open_request(self.site, self.live["admin"], stored.id)

    def now(self, stored):
        return self.opened(stored).request

    def votes_cast(self, stored):
        return [(event.actor, event.outcome) for event in self.opened(stored).history if isinstance(event, Voted)]


class Filled:
    """A form as it was drawn. In `send`, `data_amount` stands for the input `data-amount`."""

    def __init__(self, client, page, form_id):
        form = page.select_one(f"form#{form_id}")
        self.client, self.action, self.values = client, form["action"], MultiDict()
        for each in form.select(
            "input[name]:not([type=file], [type=checkbox]), :checked[type=checkbox], textarea[name], select[name]"
        ):
            if each.find_parent("template"):
                continue
            if each.name == "select":
                self.values.update({each["name"]: [option["value"] for option in each.select("[selected]")]})
            else:
                self.values.add(each["name"], each.text.strip() if each.name == "textarea" else each["value"])

    def send(self, client=None, **changes):
        values = MultiDict([*self.values.items(multi=True)])
        for name, value in changes.items():
            values.setlist(name.replace("_", "-", 1), value if isinstance(value, list) else [value])
        values.pop("csrf_token")
        return (client or self.client).post(self.action, data=values)


def html(response):
    return BeautifulSoup(response.text, "html.parser")


def words(page, selector):
    return " ".join(" ".join(each.get_text(" ") for each in page.select(selector)).split())


def is_sent_to_sign_in(response):
    return response.status_code == 303 and response.location.startswith("/sign-in")
