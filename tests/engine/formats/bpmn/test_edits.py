import random
from pathlib import Path

import pytest
from lxml import etree

from benchmarks.processes import long_process
from engine.formats.catalog import read_any, write_any
from engine.formats.errors import FileError
from tests.engine.formats.samples import EXAMPLES, TESTS
from tests.random_processes import random_document

PURCHASE = EXAMPLES["PURCHASE_REQUEST"]
ORIGINAL = PURCHASE.processes["PURCHASE_REQUEST"]
EXPORTED_BY_0_1_0 = Path(__file__).with_name("purchase-0.1.0.bpmn")


class Picture:
    def __init__(self, document=PURCHASE):
        self.root = etree.fromstring(write_any(document, "bpmn").content)

    def __getitem__(self, identifier):
        return self.root.find(f".//*[@id='{identifier.replace('*', 'PURCHASE_REQUEST')}']")

    def delete(self, *identifiers):
        for identifier in identifiers:
            self[identifier].getparent().remove(self[identifier])

    def read(self):
        reading = read_any(etree.tostring(self.root), "a.bpmn")
        return next(iter(reading.document.processes.values())), " ".join(reading.notes)


def test_a_renamed_task_keeps_its_key_and_all_its_settings():
    picture = Picture()
    picture["Task.*.REVIEW"].set("name", "First look")
    spec, notes = picture.read()
    expected = ORIGINAL.plain()
    expected["states"]["REVIEW"]["label"] = "First look"
    assert spec.plain() == expected
    assert notes == "Changed in another tool since it was exported: user task “First look”."


def test_every_setting_comes_back_whether_or_not_the_picture_was_changed():
    site = read_any((TESTS / "studio" / "editor" / "parts" / "everything.yaml").read_bytes(), "a.yaml").document
    key = next(key for key, process in site.processes.items() if process.intended)
    picture, expected = Picture(site.only([key])), site.processes[key].plain()
    assert (picture.read()[0].plain(), picture.read()[1]) == (expected, "")
    picture[f"Task.{key}.ASK"].set("name", "Renamed")
    expected["states"]["ASK"]["label"] = "Renamed"
    assert picture.read()[0].plain() == expected


def test_a_flow_led_elsewhere_and_a_new_time_are_applied():
    picture = Picture()
    picture["Outcome.*.REVIEW.REJECTED"].set("targetRef", picture["Task.*.REWORK"].get("id"))
    picture.root.find(".//{*}timeDuration").text = "P10D"
    outcomes = picture.read()[0].states["REVIEW"].outcomes
    assert (outcomes["REJECTED"].next[0].to, outcomes["REJECTED"].require) == ("REWORK", ("qualifier",))
    assert outcomes["EXPIRED"].after == "10d"


def test_deleted_flows_go_and_one_from_everywhere_is_disabled_there_alone():
    picture = Picture()
    picture.root = etree.parse(EXPORTED_BY_0_1_0).getroot()
    picture.delete("Timer.*.REVIEW.EXPIRED", "Timeout.*.REVIEW.EXPIRED", "Outcome.*.REVIEW.WITHDRAW")
    spec, notes = picture.read()
    assert "EXPIRED" not in spec.states["REVIEW"].outcomes
    assert spec.states["REVIEW"].outcomes["WITHDRAW"].child_disabled
    assert spec.everywhere == ORIGINAL.everywhere
    assert "Removed in another tool" in notes


def test_an_export_of_0_1_0_reads_back_unchanged():
    assert read_any(EXPORTED_BY_0_1_0.read_bytes(), "a.bpmn").notes == ()


def test_deleting_the_event_sub_process_deletes_its_outcome_everywhere():
    picture = Picture()
    picture.delete("Anytime.*.WITHDRAW")
    spec, notes = picture.read()
    assert (spec.everywhere, spec.states) == ({}, ORIGINAL.states)
    assert notes == "Removed in another tool since it was exported: sub-process “At any step”."


def test_a_change_inside_the_event_sub_process_is_named_as_not_applied():
    picture = Picture()
    picture["Start.Anytime.*.WITHDRAW"].set("name", "Give up")
    spec, notes = picture.read()
    assert spec == ORIGINAL
    assert "Not applied" in notes


def test_a_link_that_is_given_another_links_name_leads_there():
    picture = Picture(long_process(30))
    throw = picture.root.find(".//{*}intermediateThrowEvent")
    catch = picture.root.findall(".//{*}intermediateCatchEvent")[-1]
    assert throw.get("name") != catch.get("name")
    throw.find("{*}linkEventDefinition").set("name", catch.get("name"))
    *_, state, outcome = throw.get("id").split(".")
    assert picture.read()[0].states[state].outcomes[outcome].next[0].to == catch.get("id").split(".")[-1]


def test_a_repeated_end_that_is_renamed_becomes_a_state_of_its_own():
    picture = Picture()
    picture["Again.Timeout.*.REVIEW.EXPIRED"].set("name", "Lapsed")
    outcomes = picture.read()[0].states["REVIEW"].outcomes
    assert (outcomes["EXPIRED"].next[0].to, outcomes["REJECTED"].next[0].to) == ("LAPSED", "REFUSED")


def test_another_performer_is_applied():
    picture = Picture()
    picture["Task.*.REVIEW"].find(".//{*}formalExpression").text = "group(FINANCE), Legal"
    spec, _ = picture.read()
    assert spec.states["REVIEW"].by == ("group:FINANCE", "group:LEGAL")
    assert set(spec.groups) == {"FINANCE", "BOARD", "LEGAL"}


def test_a_changed_condition_is_named_as_not_applied():
    picture = Picture()
    picture.root.find(".//{*}conditionExpression").text = "Amount is more than 9000"
    spec, notes = picture.read()
    assert spec == ORIGINAL
    assert "Not applied" in notes
    assert "if Amount is more than 5,000" in notes


def test_a_damaged_extension_is_refused_with_a_way_out():
    picture = Picture()
    picture.root.find(".//{*}definition").text = "{"
    with pytest.raises(FileError, match="Delete waypost:definition"):
        picture.read()


def test_no_edit_of_a_flow_passes_in_silence():
    for seed in range(40):
        chance, picture = random.Random(seed), Picture(random_document(seed))
        flow = chance.choice(picture.root.findall(".//{*}sequenceFlow"))
        nodes = flow.getparent().iterchildren("{*}userTask", "{*}endEvent")
        was = picture[flow.get("targetRef")].get("name")  # A repeated end or a link has the name of what it stands for.
        ends = {each.get("id") for each in nodes if each.get("name") != was}
        if seed % 2 and ends:
            flow.set("targetRef", chance.choice(sorted(ends)))
        else:
            picture.delete(flow.get("id"))
        assert "in another tool" in picture.read()[1]
