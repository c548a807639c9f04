"""Writes the parts of the manual that come from the code: `make docs`."""

import json
import subprocess
import sys
from os import environ
from pathlib import Path
from tempfile import TemporaryDirectory

from graphviz import Digraph

from engine.diagram.layout import lay_out
from engine.store.tables import Base
from tests.chromium import running_chromium
from tests.manual.schema import json_schema
from tests.studio.browsing import PASSWORD

DOCS = Path(__file__).parents[2] / "docs"
# Nearly every table refers to these, so their arrows would hide the rest.
HUBS = ("process", "account")
AREAS = {
    "library": "The library, and a process's contexts on it",
    **dict.fromkeys(("drafts", "reviews"), "The rest of a draft, and its review"),
    **dict.fromkeys(("versions", "requests", "delivery"), "Versions, requests and delivery"),
    "insights": "What Insights has counted",
    **dict.fromkeys(("people", "site", "answers"), "People and the site"),
}


def box(table):
    lines = [f'<tr><td bgcolor="#dcedf4"><b>{table.name}</b></td></tr>']
    for column in table.columns:
        hubs = "".join(f" → {key.column.table.name}" for key in column.foreign_keys if key.column.table.name in HUBS)
        name = f"<u>{column.name}</u>" if column.primary_key else column.name
        lines.append(f'<tr><td align="left">{name}{hubs}</td></tr>')
    return f'<<table cellborder="0" cellspacing="0" cellpadding="1" color="#8793a0">{"".join(lines)}</table>>'


def area_of(table, module):
    joined = {"process", "context", "context_action", "context_activity", "option", "option_activity"}
    return AREAS["library" if table.name in joined else module.rpartition(".")[2]]


def data_model():
    font = {"fontname": "Helvetica", "fontsize": "10"}
    graph = Digraph(
        graph_attr={"rankdir": "BT", "nodesep": "0.15", "ranksep": "0.3", "pack": "14", "packmode": "array_il1"},
        node_attr={"shape": "plain", **font},
        edge_attr={"color": "#5b6875", "arrowsize": "0.6"},
    )
    modules = {mapper.local_table: mapper.class_.__module__ for mapper in Base.registry.mappers}
    for area in reversed(dict.fromkeys(AREAS.values())):  # The first is drawn lowest.
        with graph.subgraph(name=f"cluster {area}") as cluster:
            cluster.attr(label=area, labelloc="b", labeljust="l", color="#d9dee3", fontname="Helvetica-Bold")
            for table in (table for table in Base.metadata.sorted_tables if area_of(table, modules[table]) == area):
                cluster.node(table.name, box(table))
                for other in sorted({key.referred_table.name for key in table.foreign_key_constraints} - set(HUBS)):
                    cluster.edge(table.name, other)
    return lay_out(graph.source, "svg")


def screenshot(path):
    with TemporaryDirectory() as home, running_chromium() as browser:
        command = [Path(sys.executable).with_name("waypost"), "serve", "--port", "0"]
        with subprocess.Popen(
            command, env=environ | {"WAYPOST_HOME": home}, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                link = next(line.strip() for line in server.stdout if "/setup/" in line)
                page = browser.new_page(viewport={"width": 1440, "height": 860})
                page.goto(link)
                page.get_by_label("User name").fill("owner")
                page.get_by_label("Password").fill(PASSWORD)
                page.get_by_role("button").click()
                page.get_by_role("link", name="Purchase request", exact=True).click()
                page.locator('[id="node-BOARD_VOTE"]').click()
                page.wait_for_selector("#stage .is-selected")
                page.get_by_text("No findings").wait_for()
                page.wait_for_load_state("networkidle")
                page.screenshot(path=path)
            finally:
                server.terminate()


if __name__ == "__main__":
    (DOCS / "process.schema.json").write_text(json.dumps(json_schema(), indent=1) + "\n")
    (DOCS / "images" / "data-model.svg").write_bytes(data_model())
    screenshot(DOCS / "images" / "design.png")
