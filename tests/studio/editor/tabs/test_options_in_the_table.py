from engine.operations.designs.processes import open_process
from tests.studio.forms import HTMX

JOB = "STANDARD_JOB_APPLICATION"


def test_an_option_typed_in_full_before_its_match_arrives_is_no_new_state(site, owner, import_case):
    import_case("job-applications")
    row = owner.page(f"/processes/{JOB}/table").select_one("#row-INTERVIEW-PASSED")
    data = {"seen": row.select_one("[name=seen]")["value"], "options": "new:Application closed › Not hired"}
    owner.post(row["hx-post"], data=data, headers=HTMX)
    options = open_process(site, owner.actor, JOB).design.process.states["INTERVIEW"].outcomes["PASSED"].options
    assert [option.path for option in options] == ["APPLICATION_CLOSED.NOT_HIRED"]
