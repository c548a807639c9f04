"""The cases with tracks, built on an empty site by sending forms alone."""

import shutil
from dataclasses import replace

import pytest

from engine.definition.changes.designs import changes
from engine.definition.design import Design
from engine.definition.spec.places import Place, part_at, places_in_levels, siblings
from engine.formats.process_file import read_file
from engine.operations.access import CONSOLE
from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import import_document
from engine.operations.designs.versions import publish
from engine.operations.people.accounts import add_user
from engine.scenarios.playing.runner import run_scenarios
from engine.store.site.home import Home
from studio.app import create_app
from studio.editor.page.opening import address_of, tab_of
from tests.studio.browsing import PASSWORD
from tests.studio.conftest import Client
from tests.studio.forms import HTMX, Panel, complaints, values_of


@pytest.fixture
def colleague(site, tmp_path_factory):
    """Signed in to another site, which has the cases. What their forms show is what the owner types."""
    app = create_app(Home(shutil.copytree(site.home.folder, tmp_path_factory.mktemp("other") / "home")))
    app.test_client_class = Client
    client = app.test_client()
    client.site, client.token = (
        app.extensions["site"],
        client.page("/sign-in").select_one("[name=csrf-token]")["content"],
    )
    add_user(client.site, CONSOLE, "colleague", PASSWORD, admin=True)
    client.post("/sign-in", data={"name": "colleague", "password": PASSWORD})
    yield client
    client.site.database.engine.dispose()


class Builder:
    def __init__(self, site, owner, colleague, case):
        self.site, self.owner, self.colleague, self.case, self.key = site, owner, colleague, case, case.key

    def form(self, place, client=None):
        return Panel(client or self.owner, self.key, address_of(place), tab_of(place))

    @property
    def design(self):
        return open_process(self.site, self.owner.actor, self.key).design

    def name(self, place):
        """Each part is first named as its key."""
        if place.section == "track":
            holder = self.form(Place("state", self.case.process.tracks[place.key].holder))
            holder.add_row("new_tracks")
            holder.save(new_tracks__0__called=place.own_key, new_tracks__0__uses=part_at(self.case.spec, place).uses)
        else:
            self.form(place.named("")).save(label=place.own_key)

    def fill_in(self, place, at=None):
        values, own = values_of(self.form(place, self.colleague).html), self.form(at or place).html
        for name in ("seen", "label") if place.kind == "outcome" else ("seen",):  # Another name is another outcome.
            values[name] = values_of(own)[name]
        response = self.owner.post(own["hx-post"], data=values, headers=HTMX)
        assert response.status_code == 200, (place, complaints(response))

    def build(self):
        spec = self.case.spec
        self.owner.post("/new", data={"label": self.key})
        sections = ("field", "group", "action", "activity", "person")
        keyed = [Place(section, key) for section in sections for key in siblings(spec, Place(section))]
        in_levels = list(places_in_levels(spec))
        for place in (*keyed, *in_levels):
            if place.section == "activity":
                self.form(place.named("")).save(label=place.key, type="note")
            elif place not in self.case.process.expansion.inherited:
                self.name(place)
        for place in (*keyed, *in_levels, Place()):
            self.fill_in(place)
        for number in siblings(spec, Place("rule")):
            self.fill_in(Place("rule", number), at=Place("rule"))
        return self.design


@pytest.mark.parametrize("name", ["onboarding", "contracts"])
def test_the_case_is_built_in_forms_and_passes_its_scenarios(site, colleague, owner, name):
    document = read_file(f"tests/cases/{name}.yaml")
    import_document(colleague.site, CONSOLE, document)
    for key, spec in document.processes.items():
        case = Design.in_document(document, key)
        built = Builder(site, owner, colleague, case).build()
        tested = replace(built, spec=built.spec.model_copy(update={"scenarios": spec.scenarios}))
        differences = [(change.place, line) for change in changes(case, tested) for line in change.details or ["?"]]
        assert [(at, line) for at, line in differences if at.kind != "outcome" or not line.startswith("Name")] == []
        assert [result.message for result in run_scenarios(tested.process) if not result.passed] == []
        if "nobody" in spec.started_by:
            assert owner.post(f"/processes/{key}/publish", data={"digest": built.digest}).status_code == 303
            publish(colleague.site, CONSOLE, key)
