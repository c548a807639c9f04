from engine.operations.access import CONSOLE
from engine.operations.designs.transfer import import_document
from engine.operations.people.members import find_user, grant_role
from tests.engine.harness import document
from tests.studio.api.samples import ORDERS

P = "/processes/P"


def test_publishing_waits_for_a_second_admin(api, site):
    first, second = api["admin"], api["boss"]
    assert "make someone else an admin" in first.post(f"{P}/approval/require").json["message"]
    grant_role(site, CONSOLE, "P", "admin", ["boss"])
    first.post(f"{P}/approval/require")
    import_document(site, find_user(site, "admin"), document(ORDERS.replace("memo: {}", "memo: {label: Why}")))
    assert [(each["where"], each["authors"]) for each in second.get(f"{P}/changes").json["items"]] == [
        ("field:memo", ["admin"])
    ]
    standing = first.get(f"{P}/approval").json
    assert (standing["required"], standing["editors"], standing["approvers"]) == (True, ["admin"], ["boss"])
    draft = {"digest": standing["digest"]}
    first.post(f"{P}/approval/ask", draft)
    assert first.post(f"{P}/versions", draft).refusal == (422, "approval_needed")
    assert first.post(f"{P}/approval/approve", draft).refusal == (403, "not_allowed")
    assert second.post(f"{P}/approval/approve", {"digest": "earlier"}).refusal == (409, "stale")
    assert second.post(f"{P}/approval/approve", draft).json["asked"][0]["approved_by"] == "boss"
    assert first.post(f"{P}/versions", draft).json == {"version": 2}
    assert first.get(f"{P}/versions").json["items"][0]["approved_by"] == "boss"


def test_a_comment_is_written_once_and_on_a_part_that_exists(api):
    admin = api["admin"]
    for where in ("process", "process", "field:memo"):
        assert admin.post(f"{P}/comments", {"where": where, "text": "Why?"}, key=where).json["where"] == where
    for where in ("", "feild:memo", "NOWHERE", "rule:1", "REVIEW.", "\0"):
        assert admin.post(f"{P}/comments", {"where": where, "text": "Why?"}).refusal == (422, "invalid_value")
    assert admin.post(f"{P}/comments/{10**30}", {"resolved": True}).refusal == (404, "not_found")
    admin.post(f"{P}/comments/1", {"resolved": True})
    assert [each["resolved_by"] for each in admin.get(f"{P}/comments").json["items"]] == ["admin", None]
