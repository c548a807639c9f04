"""The library: where items are used, and changes that leave every process running as it did."""

from engine.operations.designs.library import read_library
from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import import_document
from tests.engine.harness import document
from tests.studio.editor.parts.claims import Draft
from tests.studio.forms import HTMX, Panel, complaints, values_of

STANDARD, TECHNICAL = "STANDARD_JOB_APPLICATION", "TECHNICAL_JOB_APPLICATION"


def standings(client, path):
    return [
        [cell.text.strip() for cell in row.select("td")] for row in client.page(f"/library/{path}").select("tbody tr")
    ]


def test_where_an_outcome_is_used_disabled_or_not_configured(owner, import_case):
    import_case("job-applications")
    owner.post("/new", data={"label": "Audition", "steps": "Interview"})
    assert [(process, standing) for process, _, standing in standings(owner, "outcomes/CANDIDATE_CANCELLED")] == [
        ("Standard job application", "used"),
        ("Technical job application", "disabled"),
        ("Audition", "not configured"),
    ]


def test_a_shared_state_can_take_another_processs_context(site, owner, import_case):
    import_case("job-applications")
    owner.post("/new", data={"label": "Audition", "steps": "Interview"})
    design = owner.page("/processes/AUDITION/design?at=INTERVIEW")
    assert design.select_one("#board").text.count("not configured") == 4
    assert "Shared with 2 other processes" in design.select_one("#panel").text
    preview = owner.page(f"/processes/AUDITION/states/INTERVIEW/elsewhere?source={TECHNICAL}")
    assert "Application closed" in [subject.text for subject in preview.select(".changes strong")]
    assert "APPLICATION_CLOSED" not in open_process(site, owner.actor, "AUDITION").design.process.states
    owner.post(f"/processes/AUDITION/states/INTERVIEW/copy?source={TECHNICAL}", headers=HTMX)
    states = open_process(site, owner.actor, "AUDITION").design.process.states
    assert list(states["INTERVIEW"].while_open) == ["PASSED", "FAILED", "NO_SHOW"]
    assert states["INTERVIEW"].kind == "start"
    assert list(states["APPLICATION_CLOSED"].outcomes) == ["HIRED", "NOT_HIRED"]


def test_a_state_says_where_its_outcomes_are_disabled_and_a_qualifier_counts_its_heirs(owner, import_case):
    import_case("job-applications")
    children = owner.page("/library/states/INTERVIEW").select("#listed a:has(.where)")
    assert [child.get_text(" ") for child in children] == ["Candidate cancelled disabled in Technical job application"]
    owner.post("/library/outcomes/NO_SHOW/children", data={"name": "Ill", "ticked": TECHNICAL})
    assert owner.page("/library/qualifiers/").select_one("#qualifier-ILL .where").text == "in 2 processes"


def test_a_new_qualifier_starts_disabled_unless_ticked(site, owner, import_case):
    import_case("job-applications")
    owner.post("/library/outcomes/NO_SHOW/children", data={"name": "Ill", "ticked": TECHNICAL})
    offered = {
        key: list(
            open_process(site, owner.actor, key).design.process.states["INTERVIEW"].outcomes["NO_SHOW"].qualifiers
        )
        for key in (STANDARD, TECHNICAL)
    }
    assert offered == {STANDARD: [], TECHNICAL: ["ILL"]}


def test_what_another_owner_uses_takes_a_site_admin_and_cannot_be_deleted(site, owner, signed_in, import_case):
    import_case("job-applications")
    other, admin = signed_in("other", designer=True), signed_in("root", admin=True)
    values = values_of(owner.page("/library/states/INTERVIEW").select_one("form.sheet"))
    values["label"] = "Talk"
    assert "job application" not in other.get("/library/states/INTERVIEW").text
    assert other.post("/library/states/INTERVIEW", data=values).status_code == 403
    assert admin.post("/library/states/INTERVIEW", data=values).status_code == 303
    assert open_process(site, owner.actor, STANDARD).design.process.states["INTERVIEW"].label == "Talk"
    assert "It is now “Talk”" in complaints(owner.post("/library/states/INTERVIEW", data=values))
    assert admin.post("/library/states/INTERVIEW/delete").status_code == 422
    assert admin.post("/library/states/INTERVIEW/remove?child=PASSED").status_code == 422
    assert signed_in("plain").get("/library/").status_code == 403


def test_an_unused_item_is_added_ordered_and_deleted(site, owner):
    owner.post("/library/states/", data={"name": "Spare"})
    for name in ("One", "Two", "Three"):
        owner.post("/library/states/SPARE/children", data={"name": name})
    owner.post("/library/states/SPARE/move", data={"item": "THREE", "position": "0"})
    owner.post("/library/outcomes/ONE/delete")
    assert read_library(site, owner.actor).states["SPARE"].outcomes == ("THREE", "TWO")


def test_a_process_can_blank_a_shared_description_and_inherit_it_again(site, owner):
    library = """{states: {A: {description: Of A}}, outcomes: {NO: {description: Of no, qualifiers: WHY}},
      qualifiers: {WHY: {description: Of why}}}"""
    file = document("states: {A: {kind: start, outcomes: {NO: {next: A}}}}", library)
    import_document(site, owner.actor, file)
    owner.post("/new?from=copy", data={"label": "Copy", "original": "P"})

    def descriptions(key):
        state = open_process(site, owner.actor, key).design.process.states["A"]
        return [each.description for each in (state, state.outcomes["NO"], state.outcomes["NO"].qualifiers["WHY"])]

    Panel(owner, "P", "A").save(description="")
    Panel(owner, "P", "A.NO").save(description="", qualifiers__0__description="")
    for place in ("A", "A.NO"):
        Panel(owner, "P", place).save()
    assert (descriptions("P"), descriptions("COPY")) == (["", "", ""], ["Of A", "Of no", "Of why"])
    Panel(owner, "P", "A").save(description="Of A")
    Panel(owner, "P", "A.NO").save(description="Of no", qualifiers__0__description="Of why")
    assert (
        open_process(site, owner.actor, "P").design.spec.states["A"].plain() == file.processes["P"].states["A"].plain()
    )


def test_renaming_a_shared_state_in_a_process_leaves_the_others_alone(site, owner, import_case):
    import_case("job-applications")
    Panel(owner, TECHNICAL, "INTERVIEW").save(label="Technical interview")
    Panel(owner, TECHNICAL, "TEST_APTITUDE").save(label="Coding task")
    library = read_library(site, owner.actor)
    assert (library.label("state", "INTERVIEW"), library.label("state", "TEST_APTITUDE")) == (
        "Interview",
        "Coding task",
    )
    assert "fixed" in complaints(Panel(owner, TECHNICAL, "INTERVIEW").send(key="TALK"))


def test_the_library_suggests_no_outcome_that_reads_like_one_that_is_there(site, owner):
    for key, outcome in (("FIRST", "YES"), ("SECOND", "APPROVED")):
        states = {"CHECK": {"kind": "start", "outcomes": {outcome: {"ends": "complete"}}}}
        Draft(site, owner, {"states": states}, key, {"outcomes": {outcome: {"label": "Agreed"}}})
    assert "not configured" not in owner.page("/processes/SECOND/design").select_one("#board").text
