import io

import pytest
from openpyxl import Workbook

from engine.operations.access import CONSOLE
from engine.operations.designs.transfer import import_document
from engine.operations.errors import Forbidden
from engine.operations.people.people_file.importing import import_people, preview_people
from engine.operations.people.users import Details, list_users, set_active
from engine.operations.seen import Outdated
from engine.store.site.people import load_groups
from engine.store.tables.drafts import GroupRow, ProcessRow
from tests.accounts import audited, person, refused, statements, timerless_worker
from tests.engine.formats.samples import TESTS, document_of

pytest_plugins = ["tests.servers"]

TABLE = """Name,Full name,E-mail,Manager,Groups,Desk
kim,김민지,kim@example.com,LEE,finance; PURCHASE.MANAGERS,4
lee,,,,
"""


def add_processes(site):
    with site.database.write_session() as session:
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
    with any_site.database.read_session() as session:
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


def test_further_sheets_are_not_left_out_unsaid(site):
    workbook, file = Workbook(), io.BytesIO()
    for sheet in (workbook.active, workbook.create_sheet("Busan")):
        sheet.append(["name"])
        sheet.append([sheet.title])
    workbook.save(file)
    assert "not “Busan”" in preview_people(site, CONSOLE, file.getvalue(), "a.xlsx").notes[0]


def import_fault(site, name):
    return import_people(site, CONSOLE, (TESTS / "faults" / name).read_bytes(), name)


def test_chinese_names_are_read_and_the_guess_is_told(site):
    assert "Chinese (GBK), which gives “张三”" in import_fault(site, "people-gbk.csv").notes[0]
    assert details(site)["zs"].display_name == "张三"


def test_beside_a_user_name_a_name_is_the_full_name(site):
    import_fault(site, "people-name-and-username.csv")
    import_people(site, CONSOLE, "이름,아이디\n김민지,kim".encode(), "a.csv")
    import_people(site, CONSOLE, "ユーザー名,氏名\nsato,佐藤".encode(), "a.csv")
    names = {name: each.display_name for name, each in details(site).items()}
    assert names == {"ada": "Ada Example", "kim": "김민지", "sato": "佐藤"}


def test_a_manager_is_found_by_an_address_that_only_one_person_has(site):
    import_fault(site, "people-manager-by-email.csv")
    assert details(site)["ada"].manager == "lee"
    with refused(None, "share the address"):
        import_people(site, CONSOLE, b"name,email,manager\nkim,LEE@example.com,\nada,,lee@example.com", "a.csv")


def test_a_group_is_named_by_its_label_spaces_and_all(site):
    groups = {"QA": {}, "TEAM": {}, "TESTERS": {"label": "QA team"}}
    import_document(site, CONSOLE, document_of(groups=groups, states={}))
    plan = preview_people(site, CONSOLE, b"name,groups\nkim,QA team\nlee,TEAM QA\npark,sample.qa team; QA", "a.csv")
    joins = [[group.key for group in change.joins] for change in plan.changes]
    assert joins == [["TESTERS"], ["TEAM", "QA"], ["TESTERS", "QA"]]


def test_a_deactivated_manager_and_a_circle_are_remarked_on(site):
    import_people(site, CONSOLE, b"name,manager\ngone,\na,b\nb,", "a.csv")
    set_active(site, CONSOLE, "gone", False)
    deactivated, circle = preview_people(site, CONSOLE, b"name,manager\nkim,gone\nd,c\nb,c\nc,a", "a.csv").notes
    assert ("deactivated" in deactivated, "“gone”" in deactivated) == (True, True)
    assert "circle: “c”, “a” and “b”" in circle


def test_an_import_does_what_was_previewed_or_nothing(site):
    content = b"name,email\nkim,kim@example.com"
    seen = preview_people(site, CONSOLE, content, "a.csv").fingerprint
    import_people(site, CONSOLE, b"name,email\nkim,other@example.com", "a.csv")
    with pytest.raises(Outdated):
        import_people(site, CONSOLE, content, "a.csv", seen=seen)
    assert details(site)["kim"].email == "other@example.com"
