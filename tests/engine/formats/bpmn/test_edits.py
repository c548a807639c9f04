import random

import pytest
from lxml import etree

from engine.formats.catalog import read_any, write_any
from engine.formats.errors import FileError
from tests.engine.formats.samples import EXAMPLES, TESTS, only_process
from tests.random_processes import random_document

PURCHASE = EXAMPLES["PURCHASE_REQUEST"]
ORIGINAL = PURCHASE.processes["PURCHASE_REQUEST"]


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
        return only_process(reading.document).spec, " ".join(reading.notes)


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
    picture.delete("Timer.*.REVIEW.EXPIRED", "Timeout.*.REVIEW.EXPIRED", "Outcome.*.REVIEW.WITHDRAW")
    spec, notes = picture.read()
    assert "EXPIRED" not in spec.states["REVIEW"].outcomes
    assert spec.states["REVIEW"].outcomes["WITHDRAW"].child_disabled
    assert spec.everywhere == ORIGINAL.everywhere
    assert "Removed in another tool" in notes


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
    assert "if Amount is more than 5000" in notes


def test_a_damaged_extension_is_refused_with_a_way_out():
    picture = Picture()
    picture.root.find(".//{*}definition").text = "{"
    with pytest.raises(FileError, match="Delete waypost:definition"):
        picture.read()


def test_no_edit_of_a_flow_passes_in_silence():
    for seed in range(40):
        chance, picture = random.Random(seed), Picture(random_document(seed))
        flow = chance.choice(picture.root.findall(".//{*}sequenceFlow"))
        ends = {each.get("id") for each in picture.root.iter("{*}userTask", "{*}endEvent")} - {flow.get("targetRef")}
        if seed % 2 and ends:
            flow.set("targetRef", chance.choice(sorted(ends)))
        else:
            picture.delete(flow.get("id"))
        assert "in another tool" in picture.read()[1]
