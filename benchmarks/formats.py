"""Writing and reading each format, against the same process as YAML."""

from functools import partial

from benchmarks.processes import long_process
from benchmarks.timing import median_seconds, print_table, shown
from engine.formats.catalog import READABLE, read_any, write_any

SIZES = (10, 100, 1_000)
# SVG, PDF and the handbook are all but the diagram's layout, which has its own benchmark and is cached.
EXTENSIONS = ("yaml", "csv", "xlsx", "bpmn", "mmd")


def run():
    rows = []
    for size in SIZES:
        document, times = long_process(size), {}
        for extension in EXTENSIONS:
            content = write_any(document, extension).content
            calls = {"write": partial(write_any, document, extension)}
            if extension in READABLE:
                calls["read"] = partial(read_any, content, f"long.{extension}")
            cells = []
            for verb, call in calls.items():
                times[extension, verb] = seconds = median_seconds(call, repeats=3)
                cells += [shown(seconds), f"{seconds / times['yaml', verb]:.1f}×"]
            rows.append([f"{size:,} states, {extension}", f"{len(content) // 1000:,} kB", *cells, "", ""][:6])
    print_table("Formats", ["", "size", "write", "of YAML", "read", "of YAML"], rows)
