"""The main job, in a browser: two processes from an empty library, by forms alone."""

from playwright.sync_api import expect

from engine.formats.process_file import read_file
from engine.operations.designs.processes import open_process
from tests.studio.designing import Designer

CLOSED, NOT_HIRED = "Application closed", "Application closed › Not hired"


def build_standard(designer, owner):
    designer.create("Standard job application")
    designer.add("state:", label="Application received")
    designer.add("state:", label=CLOSED, kind="complete")
    designer.outcome("APPLICATION_CLOSED", "Hired")
    designer.outcome("APPLICATION_CLOSED", "Not hired", ends="Denied")
    designer.outcome("APPLICATION_RECEIVED", "Accepted", "Application review")
    designer.outcome("APPLICATION_RECEIVED", "Rejected", NOT_HIRED)
    for state, name, *destinations in [
        ("APPLICATION_REVIEW", "Passed", "Invited to interview"),
        ("APPLICATION_REVIEW", "Failed", NOT_HIRED),
        ("INVITED_TO_INTERVIEW", "Accepted", "Interview"),
        ("INVITED_TO_INTERVIEW", "Declined", NOT_HIRED),
        ("INTERVIEW", "Passed", "Make offer", "Seek references"),
        ("INTERVIEW", "Failed", CLOSED),
        ("INTERVIEW", "Candidate cancelled", CLOSED, "Invited to interview"),
        ("INTERVIEW", "No show", CLOSED),
        ("MAKE_OFFER", "Accepted", "Seek references"),
        ("MAKE_OFFER", "Declined", CLOSED),
        ("SEEK_REFERENCES", "Passed", f"{CLOSED} › Hired"),
        ("SEEK_REFERENCES", "Failed", CLOSED),
    ]:
        designer.post(owner, f"{state}.", *destinations, label=name)
    designer.select("process:")


def derive_technical(designer, owner):
    designer.create("Technical job application", copy_of="Standard job application")
    for place, *destinations in [
        ("APPLICATION_RECEIVED.REJECTED", CLOSED),
        ("APPLICATION_REVIEW.FAILED", CLOSED),
        ("INVITED_TO_INTERVIEW.ACCEPTED", "Test aptitude"),
        ("INVITED_TO_INTERVIEW.DECLINED", CLOSED),
    ]:
        designer.post(owner, place, *destinations)
    designer.post(owner, "TEST_APTITUDE.", "Interview", "Seek references", label="Passed")
    designer.post(owner, "TEST_APTITUDE.", CLOSED, label="Failed")
    designer.select("INTERVIEW.NO_SHOW")
    designer.options(CLOSED, "Invited to interview")
    designer.save()
    designer.add("INTERVIEW.CANDIDATE_CANCELLED", child_disabled=True)
    designer.select("APPLICATION_CLOSED.NOT_HIRED")
    for number, qualifier in enumerate(["Insufficient experience", "Over-qualified"]):
        designer.add_row("qualifiers")
        designer.fill(**{f"qualifiers-{number}-key": qualifier})
    designer.save()


def transitions(spec):
    return {
        (state_key, key): None if outcome.child_disabled else (outcome.next, outcome.ends, list(outcome.qualifiers))
        for state_key, state in spec.states.items()
        for key, outcome in state.outcomes.items()
    }


def test_an_owner_builds_both_job_applications_and_runs_them(site, owner, browse):
    designer = Designer(browse("owner"))
    page = designer.page
    build_standard(designer, owner)
    assert designer.saves <= 25
    expect(page.locator("#stage")).to_contain_text("Seek references")
    expect(page.locator("#status")).to_contain_text("No findings")

    designer.start_dry_run()
    for outcome in ("Accepted", "Passed", "Accepted"):
        designer.choose(outcome)
    assert designer.offered == ["Passed", "Failed", "Candidate cancelled", "No show"]
    expect(page.locator("#stage .mark-current")).to_contain_text("Interview")
    designer.choose("Passed", going_to="Make offer")
    designer.choose("Accepted")
    designer.choose("Passed")
    expect(page.locator("#run-head")).to_contain_text("Application closed › Hired")

    designer.saves = 0
    derive_technical(designer, owner)
    assert designer.saves <= 12
    designer.start_dry_run()
    for outcome in ("Accepted", "Passed", "Accepted"):
        designer.choose(outcome)
    designer.choose("Passed", going_to="Interview")
    assert designer.offered == ["Passed", "Failed", "No show"]

    for key, wanted in read_file("tests/cases/job-applications.yaml").processes.items():
        assert transitions(open_process(site, owner.actor, key).design.spec) == transitions(wanted)
