import io

import pytest
from openpyxl import Workbook

from engine.operations.access import CONSOLE
from engine.operations.errors import Forbidden
from engine.operations.people.people_import import import_people, preview_people
from engine.operations.people.users import Details, list_users
from engine.store.people import load_groups
from engine.store.tables.drafts import GroupRow, ProcessRow
from tests.accounts import audited, person, refused, statements, timerless_worker

pytest_plugins = ["tests.servers"]

TABLE = """Name,Full name,E-mail,Manager,Groups,Desk
kim,김민지,kim@example.com,LEE,finance; PURCHASE.MANAGERS,4
lee,,,,
"""


def add_processes(site):
    with site.database.write() as session:
        for key, groups in {"PURCHASE": ["FINANCE", "MANAGERS"], "LEAVE": ["MANAGERS"]}.items():
            session.add(process := ProcessRow(key=key, folded_key=key.lower(), edited_at=site.now()))
            session.flush()
            session.add_all(GroupRow(process_id=process.id, key=g, alt_sequence=0, settings={}) for g in groups)


def details(site):
    return {user.name: user.details for user in list_users(site, CONSOLE).items}


def test_a_preview_changes_nothing_and_an_import_is_safe_to_repeat(any_site):
    add_processes(any_site)
    plan = preview_people(any_site, CONSOLE, TABLE.encode(), "people.csv")
    assert (plan.ignored_columns, details(any_site)) == (["Desk"], {})
    assert import_people(any_site, CONSOLE, TABLE.encode(), "people.csv") == plan
    assert details(any_site) == {"kim": Details("김민지", "kim@example.com", "lee"), "lee": Details()}
    with any_site.database.read() as session:
        assert load_groups(session, 1) == {"finance": {"kim"}, "managers": {"kim"}}
    assert any("group PURCHASE.FINANCE" in summary for summary in audited(any_site))
    again = import_people(any_site, CONSOLE, TABLE.encode(), "people.csv")
    assert (again.changes, again.unchanged) == ([], 2)


def test_blank_cells_leave_a_person_as_they_are(site):
    person(site, "root", admin=True)
    import_people(site, CONSOLE, b"name,full name,email\nROOT,The Admin,", "people.csv")
    assert details(site) == {"root": Details("The Admin", "root@example.com", is_admin=True)}


@pytest.mark.parametrize(
    ("row", "saying"),
    [
        ("two words", "no spaces"),
        ("KIM", "row 2 already"),
        ("park,,park", "not an email address"),
        ("park,,,nobody", "not a user name"),
        ("park,,,park", "own manager"),
        ("park,,,,AUDIT", "No process has a group"),
        ("park,,,,MANAGERS", "Several processes"),
        ("park,,,,FINANCE,4,LEAVE.MANAGERS", "more cells"),
    ],
)
def test_one_bad_row_is_named_and_stops_everything(site, row, saying):
    add_processes(site)
    content = (TABLE + row).encode()
    assert [problem.line for problem in preview_people(site, CONSOLE, content, "people.csv").problems] == [4]
    with refused(None, f"Row 4: .*{saying}"):
        import_people(site, CONSOLE, content, "people.csv")
    assert details(site) == {}


@pytest.mark.parametrize("content", [b"", b"kim,lee", b"name", b"name,user\na,b", b"\0\1\2"])
def test_a_file_that_is_no_table_of_people_is_refused(site, content):
    assert preview_people(site, CONSOLE, content, "people.csv").problems


def test_a_workbook_with_a_title_is_read(site):
    workbook, file = Workbook(), io.BytesIO()
    for row in (["Staff list"], [], ["User name", "Manager"], [1001, 1002], [1002]):
        workbook.active.append(row)
    workbook.save(file)
    import_people(site, CONSOLE, file.getvalue(), "people.xlsx")
    assert details(site)["1001"].manager == "1002"


def test_only_new_people_with_an_address_are_invited(site, mail_server):
    mail_server.set_up(site)
    person(site, "old")
    content = b"name,email\nold,moved@example.com\nnew,new@example.com\nsilent,"
    import_people(site, CONSOLE, content, "people.csv", invite=True)
    timerless_worker(site).run_once()
    assert mail_server.recipients == [["new@example.com"]]


def test_statements_do_not_grow_with_the_rows(site):
    def count(prefix, people):
        rows = "".join(f"{prefix}{n},{prefix}{n}@example.com\n" for n in range(people))
        with statements(site) as seen:
            import_people(site, CONSOLE, f"name,email\n{rows}".encode(), "people.csv")
        return len(seen)

    assert count("a", 3) == count("b", 300)


@pytest.mark.parametrize("action", [preview_people, import_people])
def test_only_site_admins_import(site, action):
    with pytest.raises(Forbidden):
        action(site, person(site, "kim"), b"name\nlee", "people.csv")
