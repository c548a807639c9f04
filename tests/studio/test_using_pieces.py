"""The review of a piece's users, on the page, in the API and on the command line."""

import pytest
from click.testing import CliRunner

from engine.operations.designs.file_publishing import import_and_publish
from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import import_document
from studio.cli import main
from tests.engine.operations.designs.test_pieces import USER, USERS, due_in, file, piece
from tests.studio.api.conftest import Api
from tests.studio.forms import values_of


@pytest.fixture(autouse=True)
def newer_piece(site, owner):
    import_and_publish(site, owner.actor, file(USERS, piece()))
    import_document(site, owner.actor, file(piece("2bd")))
    digest = open_process(site, owner.actor, "LAW").design.digest
    assert owner.post("/processes/LAW/publish", data={"digest": digest}).location == "/processes/LAW/users"


def live(site):
    return [due_in(site, key, published=True) for key in ("SALES", "BUYING")]


def test_the_page_publishes_those_that_are_ticked(site, owner):
    form = owner.page("/processes/LAW/users").select_one("#piece-users form")
    values = values_of(form)
    assert values.getlist("user") == ["SALES", "BUYING"] and "Due in" in form.text
    values["user"] = "BUYING"
    owner.post("/processes/LAW/users", data=values)
    assert live(site) == ["5bd", "2bd"]


def test_the_page_tells_a_failing_test_in_the_words_of_the_process(site, owner):
    test = "    scenarios: {Early: [{start: {}}, {expect: {tracks_due: {LEGAL: '2024-01-09 17:00'}}}]}"
    import_and_publish(site, owner.actor, file(USER % ("HIRING", "") + test))
    import_document(site, owner.actor, file(piece("3bd")))
    owner.post("/processes/LAW/publish", data={"digest": open_process(site, owner.actor, "LAW").design.digest})
    row = owner.page("/processes/LAW/users").select_one("[aria-label=Hiring] tbody tr")
    assert list(row.stripped_strings) == ["Due in tracks", "Legal: 2024-01-09 17:00", "Legal: 2024-01-10 17:00"]


def test_the_api_publishes_what_was_reviewed(app, site):
    caller = Api(app, site)["owner"]
    seen = {"seen": caller.get("/processes/LAW/users").json["fingerprint"]}
    assert [user["standing"] for user in caller.post("/processes/LAW/users", seen).json["items"]] == ["published"] * 2
    assert (caller.post("/processes/LAW/users", seen).refusal, live(site)) == ((409, "stale"), ["2bd", "2bd"])


def test_the_command_publishes_only_when_asked(site):
    def run(*options):
        environment = {"WAYPOST_HOME": str(site.home.folder), "WAYPOST_DATABASE_URL": None}
        return CliRunner().invoke(main, ["piece", "law", *options], env=environment).stdout.splitlines()[0]

    assert [run(), run("--publish")] == ["SALES: ready to publish", "SALES: published as version 2"]
    assert live(site) == ["2bd", "2bd"]
