"""Two people in one draft."""

from playwright.sync_api import expect

from engine.operations.designs.processes import open_process
from engine.operations.people.members import grant_role
from tests.studio.designing import JOB, Designer
from tests.studio.forms import Panel, complaints


def colleague_of(site, owner, signed_in):
    colleague = signed_in("colleague")
    grant_role(site, owner.actor, JOB, "admin", ["colleague"])
    return colleague


def test_the_second_to_save_an_outcome_is_told_and_loses_nothing(site, owner, signed_in, import_case, browse):
    import_case("job-applications")
    colleague_of(site, owner, signed_in)
    first, second = Designer(browse("owner")), Designer(browse("colleague"))
    for designer in (first, second):
        designer.visitor.go(f"/processes/{JOB}/design?at=INTERVIEW.NO_SHOW")
    second.fill(description="They did not come. 불참")
    second.options("Second chance")
    first.save(label="Did not appear")

    second.visitor.press("Save")
    expect(second.form.get_by_role("alert")).to_contain_text("owner changed this while you were editing it")
    expect(second.form).to_contain_text("Name: Did not appear")
    expect(second.field("description")).to_have_value("They did not come. 불참")
    expect(second.form.locator('[data-rows="next"] .item')).to_have_text("Second chance")
    assert "SECOND_CHANCE" not in open_process(site, owner.actor, JOB).design.spec.states

    second.save()
    outcome = open_process(site, owner.actor, JOB).design.process.states["INTERVIEW"].outcomes["NO_SHOW"]
    assert (outcome.description, [option.path for option in outcome.options]) == (
        "They did not come. 불참",
        ["SECOND_CHANCE"],
    )


def test_edits_of_different_parts_do_not_conflict(site, owner, signed_in, import_case):
    import_case("job-applications")
    state, outcome = (
        Panel(owner, JOB, "INTERVIEW"),
        Panel(colleague_of(site, owner, signed_in), JOB, "INTERVIEW.FAILED"),
    )
    outcome.save(child_disabled="y")
    state.save(phase="Talks")
    saved = open_process(site, owner.actor, JOB).design.spec.states["INTERVIEW"]
    assert (saved.phase, saved.outcomes["FAILED"].child_disabled) == ("Talks", True)


def test_saving_a_part_that_was_deleted_meanwhile_keeps_the_form(site, owner, signed_in, import_case):
    import_case("job-applications")
    mine = Panel(owner, JOB, "INTERVIEW.FAILED")
    Panel(colleague_of(site, owner, signed_in), JOB, "INTERVIEW").send("delete")
    response = mine.send(description="Typed with care")
    assert response.status_code == 409
    assert "Someone renamed or deleted this" in complaints(response)
    assert "Saving again adds it anew" in complaints(response)
    assert "Typed with care" in response.text
    assert "state has been deleted" in complaints(mine.send())


def test_undo_never_takes_back_another_persons_edit(site, owner, signed_in, import_case):
    import_case("job-applications")
    Panel(owner, JOB, "INTERVIEW").save(phase="Mine")
    Panel(colleague_of(site, owner, signed_in), JOB, "MAKE_OFFER").save(phase="Theirs")
    response = owner.post(f"/processes/{JOB}/undo?edit={open_process(site, owner.actor, JOB).undo.id}")
    assert response.status_code == 409
    assert open_process(site, owner.actor, JOB).design.spec.states["MAKE_OFFER"].phase == "Theirs"
