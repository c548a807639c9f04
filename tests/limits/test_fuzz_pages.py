"""Odd input to every page's address and form, on both databases. A fault raises, which fails the test."""

import traceback
from random import Random
from urllib.parse import parse_qsl, quote, urlencode

from werkzeug.datastructures import MultiDict

from tests.limits.oddities import NUMBERS, ODDITIES
from tests.studio.forms import HTMX, html_of, values_of
from tests.studio.routes import CALLS, P, prepared

ARGUMENTS = (  # noqa: SIM905
    "at q page version step as against to beside in_dialog before cursor view process state status entity field value "
    "first last around direction marks notes scale shape from original next name row source finding failing label"
).split()
PARTS = [
    *("process:", "REVIEW", "REVIEW.APPROVED", "REVIEW.EXPIRED", "VOTE.", "state:", "everywhere:", "field:size"),
    *("field:amount", "field:", "group:RED", "action:TWO", "activity:TELL", "activity:CALL", "activity:", "rule:1"),
    *("rule:", "person:r1", "person:", "scenario:zqxdraft test", "scenario:"),
]
FORM_PAGES = [
    *(("owner", f"{P}/{page}") for page in ("try", "try?step=0", "try?as=boss", "table", "versions/1/migrate")),
    *(("owner", page) for page in ("/requests/1", "/requests/new/P", "/profile", "/new", "/library/outcomes/APPROVED")),
    ("approver", "/requests/1"),
]
# These would change who the fuzzer is, or take away what it works on.
SPARED = ("/sign-out", "/profile/password", "/revoke", "/archive")


class Fuzzer:
    def __init__(self, furnished):
        self.furnished, self.random, self.faults, self.statuses = furnished, Random(8), {}, set()

    def odd(self):
        return self.random.choice(ODDITIES)

    def send(self, role, method, url, **body):
        try:
            response = self.furnished.send(role, method, url, self.random.choice([HTMX, {}]), **body)
        except Exception as error:
            ours = [frame for frame in traceback.extract_tb(error.__traceback__) if ".venv" not in frame.filename]
            self.faults.setdefault(f"{ours[-1].filename}:{ours[-1].lineno}", f"{error!r:.150} {url:.150} {body!r:.400}")
        else:
            self.statuses.add(response.status_code)

    def spoil(self, values, options=()):
        """One to three changes, each to a value or to a name."""
        values = MultiDict(values)
        for _ in range(self.random.randint(1, 3)):
            name = self.random.choice([*values] or ["name"])
            match self.random.randrange(8):
                case 0:
                    values.poplist(name)
                case 1:
                    values.add(name, self.odd())
                case 2:
                    values.setlist(name.replace("-0", f"-{self.random.choice(NUMBERS)}"), values.poplist(name))
                case 3 | 4 | 5 if options:  # A real choice, in a mix that its author may not have thought of.
                    name, value = self.random.choice(options)
                    values[name] = value
                case _:
                    values[name] = self.odd()
        return values

    def spoil_address(self, url):
        path, _, query = url.partition("?")
        parts, arguments = path.split("/"), dict(parse_qsl(query))
        if self.random.random() < 0.3:
            parts[self.random.randrange(1, len(parts))] = quote(self.odd()[:5000], safe="") or "x"
        for name in self.random.sample(ARGUMENTS, 4) + self.random.sample([*arguments], min(1, len(arguments))):
            if self.random.random() < 0.7:
                arguments[name] = self.odd()
        return f"{'/'.join(parts)}?{urlencode(arguments)}"

    def check(self):
        assert not self.faults, "\n".join(f"{place}\n  {fault}" for place, fault in self.faults.items())
        assert {200, 422} <= self.statuses


def options_of(form):
    return [
        (select["name"], each["value"]) for select in form.select("select[name]") for each in select.select("option")
    ]


def test_odd_addresses_and_values(furnished, rounds):
    fuzzer = Fuzzer(furnished)
    calls = [call for call in CALLS if not any(each in call.url for each in SPARED)]
    for _ in rounds(100):
        call = fuzzer.random.choice(calls)
        method, url, body = prepared(call, furnished.known)
        if body.get("data") and "file" not in body["data"] and fuzzer.random.random() < 0.7:
            body["data"] = fuzzer.spoil(body["data"])
        else:
            url = fuzzer.spoil_address(url)
        fuzzer.send("owner" if "owner" in call.who else min(call.who, default="owner"), method, url, **body)
    fuzzer.check()


def test_odd_design_forms(furnished, rounds):
    fuzzer = Fuzzer(furnished)
    for _ in rounds(20):
        url = f"{P}/design?{urlencode({'at': fuzzer.random.choice(PARTS)})}"
        form = html_of(furnished.send("owner", "GET", url, HTMX)).select_one(".editor")
        adds = [button["value"] for button in form.select("[name=do][value^=add]")]
        for do in fuzzer.random.choices(adds, k=2) if adds else ():
            sent = MultiDict([("do", do), *values_of(form).items(multi=True)])
            form = html_of(furnished.send("owner", "POST", form["hx-post"], HTMX, data=sent)).select_one(".editor")
        buttons = [button["value"] for button in form.select("[name=do]") if button["value"] != "delete"]
        verbs = ["try", "try", "save", *buttons[:9], fuzzer.odd()]
        for do in [
            "try",
            fuzzer.random.choice(verbs),
            f"{fuzzer.random.choice(verbs).partition(':')[0]}:{fuzzer.odd()}",
        ]:
            values = fuzzer.spoil(values_of(form), options_of(form))
            values["do"] = do
            is_lost = fuzzer.random.random() < 0.1
            fuzzer.send("owner", "POST", fuzzer.spoil_address(url) if is_lost else form["hx-post"], data=values)
    fuzzer.check()


def test_odd_forms_of_other_pages(furnished, rounds):
    fuzzer, forms = Fuzzer(furnished), []
    for role, url in FORM_PAGES:
        for form in html_of(furnished.send(role, "GET", url)).select("main form[method=post], main form[hx-post]"):
            action = form.get("hx-post") or form.get("action") or url
            presses = [(each["name"], each["value"]) for each in form.select("button[name][value]")]
            if not any(each in action for each in SPARED) and len(values_of(form)) > 1:
                forms.append((role, action, values_of(form), options_of(form) + presses * 5))
    for _ in rounds(50):
        role, action, values, options = fuzzer.random.choice(forms)
        fuzzer.send(role, "POST", action, data=fuzzer.spoil(values, options))
    fuzzer.check()
