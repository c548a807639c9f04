"""The cases with tracks, built on an empty site by sending forms alone."""

import shutil
from dataclasses import replace

import pytest
from werkzeug.datastructures import MultiDict

from engine.definition.changes.designs import changes
from engine.definition.design import Design
from engine.definition.editing.contexts import part_shown
from engine.definition.spec.places import Place, part_at, places_in_levels, siblings
from engine.formats.process_file import read_file
from engine.operations.access import CONSOLE
from engine.operations.designs.processes import open_process
from engine.operations.designs.shown import form_fingerprint
from engine.operations.designs.transfer import import_document
from engine.operations.designs.versions import publish
from engine.operations.people.accounts import add_user
from engine.scenarios.playing.runner import run_scenarios
from engine.store.site.home import Home
from studio.app import create_app
from studio.editor.page.opening import address_of, tab_of
from tests.studio.browsing import PASSWORD
from tests.studio.conftest import Client
from tests.studio.forms import HTMX, complaints, html_of, values_of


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
        self.blanks = {}

    def form(self, place, client=None):
        """As a dialog gets it, without the page round it."""
        query = {"at": address_of(place), "in_dialog": ""}
        return html_of((client or self.owner).get(f"/processes/{self.key}/{tab_of(place)}", query_string=query)).form

    def save(self, place, values, **changes):
        values = values.to_dict(flat=False) | changes | {"seen": form_fingerprint(self.design, place)}
        url, query = f"/processes/{self.key}/{tab_of(place)}", {"at": address_of(place)}
        response = self.owner.post(url, query_string=query, data=values, headers=HTMX | {"HX-Target": "board"})
        assert response.status_code == 200, (place, complaints(response))

    @property
    def design(self):
        return open_process(self.site, self.owner.actor, self.key).design

    def called(self, place):
        """A part is first named as its key, or as the library calls it."""
        item = place.kind in ("state", "outcome") and self.design.library.item(place.level, place.own_key)
        return (item and item.label) or place.own_key

    def name(self, place):
        if place.section == "track":
            holder, uses = (
                Place("state", self.case.process.tracks[place.key].holder),
                part_at(self.case.spec, place).uses,
            )
            row = {"new_tracks-0-called": place.own_key, "new_tracks-0-uses": uses or ""}
            return self.save(holder, values_of(self.form(holder)), **row)
        if place.kind not in self.blanks:
            self.blanks[place.kind] = values_of(self.form(place.named("")))
        return self.save(place.named(""), self.blanks[place.kind], label=self.called(place))

    def fill_in(self, place):
        values = values_of(self.form(place, self.colleague))
        if part_shown(self.design, place) is None:
            self.save(place.named(""), values, label=self.called(place), key="")
        else:
            self.save(place, values)

    def build(self):
        """Parts that others name come first. A new outcome keeps its first name, since its key follows its name."""
        spec, inherited = self.case.spec, self.case.process.expansion.inherited
        self.owner.post("/new", data={"label": self.key})
        sections = ("field", "group", "action", "activity", "person", "rule")
        places = [Place(section, key) for section in sections for key in siblings(spec, Place(section))]
        places += places_in_levels(spec)
        for place in places:
            if place.kind not in ("outcome", "person", "rule") and place not in inherited:
                self.name(place)
        for join in (place for place in places_in_levels(self.design.spec) if place.outcome):  # It has its own.
            self.save(join, MultiDict(), do="delete")
        for place in (*places, Place()):
            self.fill_in(place)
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
