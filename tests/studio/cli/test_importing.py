from engine.operations.access import CONSOLE
from engine.operations.designs.reviewing import approvals
from engine.operations.people.accounts import add_user
from engine.operations.site import Site
from engine.store.site.home import Home
from tests.studio.browsing import PASSWORD
from tests.studio.cli.test_commands import PURCHASE, changed, waypost  # noqa: F401


def test_a_table_changes_only_its_arrow_and_losses_are_listed_before_publishing(waypost, tmp_path):  # noqa: F811
    waypost("import", PURCHASE)
    before = waypost("export", "PURCHASE").stdout
    waypost("convert", PURCHASE, table := tmp_path / "p.csv")
    assert waypost("import", table).stdout == "PURCHASE: unchanged\n"
    table.write_text("".join(line for line in table.read_text().splitlines(True) if "Expired" not in line))
    preview = waypost("import", table, "--preview")
    assert "The draft of PURCHASE loses:\n  Removed: Review › Expired" in preview.stderr
    assert waypost("export", "PURCHASE").stdout == before
    assert "Removed: Review › Expired" in waypost("import", table, "--publish").stderr
    waypost("import", table)
    after = waypost("export", "PURCHASE").stdout
    assert ("after: 7d" in before, "after: 7d" in after, "count: 2" in after) == (True, False, True)


def test_a_column_that_is_not_clear_stops_publishing_until_it_is_named(waypost, tmp_path):  # noqa: F811
    (table := tmp_path / "a.csv").write_text("State,Outcome,Next state,Wer\nAsked,Grant,Granted,Office\n")
    refused = waypost("import", table, "--publish")
    assert (refused.exit_code, "--column D=role" in refused.stderr) == (1, True)
    assert waypost("import", table, "--publish", "--column", "Wer=role", "--kind", "A.GRANTED=denied").exit_code == 0
    exported = waypost("export").stdout
    assert ("group:OFFICE" in exported, "kind: denied" in exported) == (True, True)


def test_a_kind_for_no_state_is_refused(waypost, tmp_path):  # noqa: F811
    (table := tmp_path / "a.csv").write_text("State,Next state\nAsked,Granted\n")
    refused = waypost("convert", table, tmp_path / "a.yaml", "--kind", "GRANTED=denied")
    assert (refused.exit_code, "It can name “A.GRANTED”" in refused.stderr) == (2, True)


def test_publishing_waits_for_an_approval_that_the_process_requires(waypost, tmp_path):  # noqa: F811
    waypost("import", PURCHASE, "--publish")
    site = Site.open(Home(tmp_path / "home"))
    asker, approver = (add_user(site, CONSOLE, name, PASSWORD, admin=True) for name in ("asker", "approver"))
    approvals.require_approval(site, asker, "PURCHASE")
    (file := tmp_path / "p.yaml").write_text(waypost("export", "PURCHASE").stdout.replace("after: 7d", "after: 168h"))
    waypost("import", file)
    assert "needs a second admin’s approval" in waypost("import", file, "--publish").stderr
    digest = approvals.approval_standing(site, asker, "PURCHASE").digest
    approvals.ask_for_approval(site, asker, "PURCHASE", digest)
    approvals.approve(site, approver, "PURCHASE", digest)
    assert waypost("import", file, "--publish").stdout == "PURCHASE: published as version 2\n"
    site.database.engine.dispose()
