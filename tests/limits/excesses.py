"""Sends what is past each limit, with little memory and processor time. Run as a child: it prints each answer."""

import json
import resource
import signal
import sys
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from engine.store.site.home import Home
from tests.conftest import opened
from tests.studio.furnished import Furnished

MEMORY = 1 << 30
SECONDS_EACH = 5
MIB = 1 << 20
BPMN = '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">{}</definitions>'
HEAD = "State,Outcome,Next state\n"
DESIGN, DRY_RUN = "/processes/P/design?at=REVIEW.APPROVED", "/api/v1/processes/P/dry-runs"


def converted(name, content):
    content = content.encode() if isinstance(content, str) else content
    return "/api/v1/conversions?format=json", {"data": {"file": (BytesIO(content), name)}}


def process(library=None, **settings):
    document = {"format": 1, "library": library or {}, "processes": {"P": {"states": ["A"], **settings}}}
    return converted("p.json", json.dumps(document))


def keys(count):
    return [f"K{number}" for number in range(count)]


def plain_form(url, body):
    return url, {"data": body, "content_type": "application/x-www-form-urlencoded"}


def started(**body):
    return "/api/v1/requests", {"json": {"process": "P", **body}}


def workbook_of_blanks():
    with (
        ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a.xml", "w") as part,
    ):
        for _ in range(101):
            part.write(b" " * MIB)
    return converted("a.xlsx", packed.getvalue())


def aliases():
    levels = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    return converted("p.yaml", f"a0: &a0 [x]\n{levels}")


def bpmn_with_a_hub():
    flows = "".join(f'<task id="{k}"/><sequenceFlow id="f{k}" sourceRef="g" targetRef="{k}"/>' for k in keys(1_100))
    hub = '<task id="t"/><exclusiveGateway id="g"/><sequenceFlow id="f" sourceRef="t" targetRef="g"/>'
    return converted("a.bpmn", BPMN.format(f'<process id="p">{hub}{flows}</process>'))


# What the refusal says, and how to make the call.
EXCESSES = {
    "states": ("limit is 5,000", lambda: process(states=keys(200_000))),
    "outcomes": ("limit is 1,000", lambda: process(states={"A": {"outcomes": keys(50_000)}})),
    "outcomes everywhere": ("limit is 100", lambda: process(states=keys(5_000), everywhere=keys(5_000))),
    "a library item": ("more than 200", lambda: process({"outcomes": {"A": {"qualifiers": keys(50_000)}}})),
    "a label": ("limit is 500", lambda: process(label="x" * MIB)),
    "a duration": ("ten years", lambda: process(states={"A": {"due_in": "999999999d"}})),
    "a process file": ("20 MB", lambda: converted("p.yaml", "#" * 21 * MIB)),
    "values": ("1,000,000", lambda: converted("p.json", f"[{'0,' * 2_000_000}0]")),
    "YAML nesting": ("50 deep", lambda: converted("p.yaml", "[" * 100_000)),
    "JSON nesting": ("50 deep", lambda: converted("p.json", "[" * 100_000 + "]" * 100_000)),
    "aliases": ("aliases expand", aliases),
    "a table": ("10 MB", lambda: converted("a.csv", "a" * 11 * MIB)),
    "rows": ("100,000 rows", lambda: converted("a.csv", HEAD + "a,b,c\n" * 300_000)),
    "columns": ("256 columns", lambda: converted("a.csv", HEAD + "a," * 500_000)),
    "a workbook": ("unpacks to more", workbook_of_blanks),
    "tags": ("600,000 tags", lambda: converted("a.bpmn", BPMN.format("<a/>" * 2_000_000))),
    "a DOCTYPE": ("DOCTYPE", lambda: converted("a.bpmn", '<!DOCTYPE a [<!ENTITY b "c">]>' + BPMN.format("&b;"))),
    "ways out": ("too many ways", bpmn_with_a_hub),
    "an attachment": ("25 MB", lambda: ("/api/v1/files", {"data": {"file": (BytesIO(bytes(26 * MIB)), "a")}})),
    "files in a field": ("100 files", lambda: started(data={"quotes": keys(50_000)})),
    "a number": ("40 digits", lambda: started(data={"amount": "9" * 100})),
    "a text": ("limit is 20,000", lambda: started(data={"memo": "x" * MIB})),
    "a JSON body": ("larger than", lambda: started(title="x" * 9 * MIB)),
    "a nested body": ("10 deep", lambda: (DRY_RUN, {"data": '{"steps": [{"a": ' + "[" * 99 + "]" * 99 + "}]}"})),
    "steps": ("1000", lambda: (DRY_RUN, {"json": {"steps": [{"wait": "1d"}] * 50_000}})),
    "any body": ("larger than", lambda: ("/import", {"data": {"file": (BytesIO(bytes(65 * MIB)), "a.csv")}})),
    "a form": ("larger than", lambda: plain_form("/sign-in", b"name=" + b"%41" * 10 * MIB)),
    "inputs": ("larger than", lambda: plain_form("/sign-in", b"a=&" * 2 * MIB)),
    "rows in a form": ("500 rows", lambda: (DESIGN, {"data": {f"next-{n}-row": "1" for n in range(19_000)}})),
    "rows within rows": (
        "500 rows",
        lambda: (DESIGN, {"data": {f"next-{n % 100}-when-{n}-row": "1" for n in range(19_000)}}),
    ),
    "a password": (
        "1,000",
        lambda: ("/profile/password", {"data": {"current": "correct horse", "password": "x" * MIB}}),
    ),
}


def main(folder):
    with opened(Home(Path(folder))) as site:
        furnished = Furnished(site)
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        for name, (_, make) in EXCESSES.items():
            url, body = make()
            signal.setitimer(signal.ITIMER_PROF, SECONDS_EACH)  # Nothing handles its signal, so it ends the process.
            response = furnished.send("owner", "POST", url, **body)
            signal.setitimer(signal.ITIMER_PROF, 0)
            print(json.dumps([name, response.status_code, response.text]), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
