"""A year of 40 requests a day, through each interface, beside taking the step afresh for every move. In CPU time."""

import json
import re
import resource
import subprocess
import sys
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time, sleep

from benchmarks.hiring import fresh
from benchmarks.sites import Browser, cpu_seconds, serving
from benchmarks.timing import print_table, shown
from engine.definition.compile import compile_document
from engine.examples import examples
from engine.formats.plan_file import write_plan
from engine.formats.process_file import write_document
from engine.operations.access import CONSOLE
from engine.operations.people.tokens import create_token
from engine.simulation.office import deciding_groups
from engine.simulation.plan import Plan
from engine.simulation.results import simulate
from tests.engine.harness import document
from tests.live import Live

ONE_QUEUE = """
groups: {FINANCE: {}}
states:
  REVIEW:
    kind: start
    outcomes: {APPROVED: {by: group:FINANCE, ends: complete}, RETURNED: {by: group:FINANCE, next: REVIEW}}
"""
THROUGH_EACH = ("STANDARD_JOB_APPLICATION", "LEAVE_REQUEST", "ONBOARDING")  # The rest are timed only in Python.
_seeds = count(1)  # The server would keep an answer that it has given before.


def a_year(process, **more):
    people, states = dict.fromkeys(deciding_groups(process), 6), {key: {"work": "20m"} for key in process.states}
    return Plan(arrivals_per_day=40, seed=next(_seeds), people=people, states=states, **more)


def in_python(process):
    began, runs = process_time(), simulate(process, a_year(process)).runs
    between = process_time()
    simulate(process, a_year(process, runs=1, days=25), remembers=False)
    return runs, between - began, (process_time() - between) * 10 * runs


def on_a_page(browser, process):
    plan, url = a_year(process), f"/processes/{process.key}/what-if"
    form = {"a.arrivals_per_day": 40, "a.seed": plan.seed} | {f"a.people.{key}": 6 for key in plan.people}
    text = browser.post(url, form | {f"a.states.{key}.work": "20m" for key in plan.states}).text
    while job := re.search(r'data-job="(\w+)"', text):
        sleep(0.5)
        text = browser.get(f"{url}/{job[1]}").text
    assert "Median time to close" in text


def by_the_api(browser, process):
    body = json.dumps({"plan": a_year(process).plain()})
    assert browser.post(f"/api/v1/processes/{process.key}/simulation", body).json()["closed"]


def by_command(source, process):
    with TemporaryDirectory() as folder:
        Path(folder, "design.yaml").write_bytes(write_document(source))
        Path(folder, "plan.yaml").write_bytes(write_plan(a_year(process)))
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [Path(sys.executable).with_name("waypost"), "simulate", "design.yaml", "plan.yaml", "--json"]
        subprocess.run([*command, "--process", process.key], cwd=folder, check=True, capture_output=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def run():
    sources = {"P": document(ONE_QUEUE)} | {key: each for each in examples() for key in each.processes}
    rows = []
    for key, source in sources.items():
        runs, python, afresh = in_python(compile_document(source)[key])
        row = [key, str(runs), shown(python), f"{afresh / python:.1f}"]
        if key not in THROUGH_EACH:
            rows.append([*row, "", "", ""])
            continue
        with fresh(None, "NORMAL") as other:
            live = Live(other.site, source, key)
            with serving(live.site) as (server, address):
                browser = Browser(live.site, address, "admin")
                browser.headers["Authorization"] = f"Bearer {create_token(live.site, CONSOLE, 'Timing', owner='admin')}"
                browser.post(f"/processes/{key}/what-if", {"a.arrivals_per_day": 1, "a.days": 1})  # It warms up.
                for call in (on_a_page, by_the_api):
                    before = cpu_seconds(server)
                    call(browser, live.process)
                    row.append(shown(cpu_seconds(server) - before))
        rows.append([*row, shown(by_command(source, live.process))])
    header = ["", "Runs", "Python", "Times as fast as afresh", "Page", "API", "Command"]
    print_table("The CPU of simulating a year of 40 requests a day", header, rows)
