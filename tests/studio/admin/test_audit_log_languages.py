"""The audit log keeps messages, and each admin reads them in their own language."""

from sqlalchemy import text

from tests.accounts import person


def test_entries_are_worded_and_found_for_their_reader_and_old_ones_still_read(other_language, site, signed_in):
    root = signed_in("root", admin=True)
    person(site, "kim")
    with site.database.write_connection() as connection:
        connection.execute(text("INSERT INTO audit_entry (at, summary) VALUES ('2024-01-08 09:00:00', 'Published 1')"))

    def entries(language, search=""):
        page = root.page(f"/admin/audit?q={search}", headers={"Accept-Language": language})
        return [cell.text for cell in page.select("td.long")]

    assert {"Added the user kim", "Published 1"} <= set(entries("en"))
    assert {"⟦ADDED THE USER kim⟧", "Published 1"} <= set(entries(other_language))
    assert entries(other_language, "⟦added kim") == ["⟦ADDED THE USER kim⟧"]
