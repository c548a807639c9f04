from engine.operations.designs.processes import open_process
from tests.studio.editor.parts.claims import Draft
from tests.studio.forms import HTMX, complaints

JOB = "STANDARD_JOB_APPLICATION"


def test_an_option_typed_in_full_before_its_match_arrives_is_no_new_state(site, owner, import_case):
    import_case("job-applications")
    row = owner.page(f"/processes/{JOB}/table").select_one("#row-INTERVIEW-PASSED")
    data = {"seen": row.select_one("[name=seen]")["value"], "options": "new:Application closed › Not hired"}
    owner.post(row["hx-post"], data=data, headers=HTMX)
    options = open_process(site, owner.actor, JOB).design.process.states["INTERVIEW"].outcomes["PASSED"].options
    assert [option.path for option in options] == ["APPLICATION_CLOSED.NOT_HIRED"]


def test_the_question_names_the_way_back_within_a_track(site, owner):
    order = {"kind": "start", "outcomes": {"ASKED": {"next": {"to": "previous", "otherwise": True}}}}
    Draft(site, owner, {"states": {"PREPARE": {"kind": "start", "tracks": {"IT": {"states": {"ORDER": order}}}}}})
    row = owner.page("/processes/CLAIM/table").select_one("#row-IT---ORDER-ASKED")
    answer = owner.post(row["hx-post"], data={"seen": row.select_one("[name=seen]")["value"]}, headers=HTMX)
    assert "Back to the previous state" in complaints(answer)
