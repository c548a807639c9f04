"""A gesture on the diagram: how soon it shows, and how soon its picture follows, beside a save in release 0.1.0."""

from collections import defaultdict
from itertools import count
from statistics import mean, median
from time import perf_counter

from benchmarks.processes import long_process
from benchmarks.released import released_save
from benchmarks.sites import PASSWORD, cpu_seconds, empty_site, serving
from benchmarks.studio import designer
from benchmarks.timing import print_table, shown
from tests.chromium import running_chromium
from tests.studio.browsing import Visitor
from tests.studio.drawing import Drawer, facts_in

SIZES = (10, 50, 200)
REPEATS, REPEATS_IN_A_BROWSER = 15, 5
RELEASED = "0.1.0: a save with its diagram"
_numbers = count()

# From the Enter that ends a name: until the sketch is there, until the frame that paints it, and until the picture.
_WATCH = """() => {
  window.timed = new Promise((resolve) => addEventListener("submit", () => {
    const [began, times] = [performance.now(), {}];
    const since = () => (performance.now() - began) / 1000;
    addEventListener("submit", () => (times.sketch = since()), { once: true });
    requestAnimationFrame(() => (times.isInFirstFrame = stage.textContent.includes(window.typed)));
    const finish = () => resolve({ ...times, picture: since() });
    stage.addEventListener("picture-shown", () => requestAnimationFrame(finish), { once: true });
  }, { capture: true, once: true }));
}"""


def wakings(server):
    """Graphviz runs in the server's children, which sleep until they are asked for a layout."""
    children = (child for process in server.children() for child in process.children())
    return sum(child.num_ctx_switches().voluntary for child in children)


def summed_up(times):
    """The system counts CPU time in coarse ticks, which a mean evens out."""
    return median(clock for clock, _ in times[1:]), mean(cpu for _, cpu in times[1:])


def answer_times(server, browser, key, released, size):
    """In turns, so that a busy machine slows all alike. The first turn warms up."""
    url, times, layouts = f"/processes/{key}/gestures", defaultdict(list), defaultdict(int)
    picture = browser.get(f"{url}/picture").text
    for turn in range(REPEATS + 1):
        times[RELEASED].append(released(size))
        # A step in another place each time, so that no layout is known already.
        arrow = f"STEP_{1 + turn % (size - 1)}.{'PASSED' if turn < size - 1 else 'FAILED'}"
        for name, gesture, at in (("Rename", "rename", "STEP_2"), ("Insert a step", "add", arrow)):
            values = {"at": at, "seen": facts_in(picture)[at]["seen"], "label": f"New {next(_numbers)}"}
            woken, before, began = wakings(server), cpu_seconds(server), perf_counter()
            answer = browser.post(f"{url}/{gesture}", values)
            times[name].append((perf_counter() - began, cpu_seconds(server) - before))
            assert values["label"] in answer.json()["picture"]
            layouts[name] += turn > 0 and wakings(server) > woken
        undo = browser.page(f"/processes/{key}/people").select_one("#undo")["hx-post"]
        browser.post(undo)
        picture = browser.get(f"{url}/picture").text
    then = summed_up(times.pop(RELEASED))
    column = {RELEASED: shown(then[0]), "  of CPU": shown(then[1])}
    for name, each in times.items():
        for row, now, was in zip((f"{name}, with its picture", f"{name}: CPU"), summed_up(each), then, strict=True):
            column[row] = f"{shown(now)} ({now / was:.2f})"
        column[f"{name}: layouts"] = f"{layouts[name]} of {REPEATS}"
    return column


def browser_times(chromium, address, key):
    visitor = Visitor(chromium.new_page(base_url=address, viewport={"width": 1440, "height": 900}))
    visitor.sign_in(key.lower(), PASSWORD)
    drawer, timed = Drawer(visitor).open(key), []
    drawer.state("Step 3").focus()
    for _ in range(REPEATS_IN_A_BROWSER):
        drawer.keys("a")
        visitor.page.evaluate(_WATCH)
        visitor.page.evaluate("name => (window.typed = name)", name := f"New {next(_numbers)}")
        drawer.name(name)
        timed.append(visitor.page.evaluate("timed"))
    visitor.page.close()
    return {
        "In Chromium: a new step is sketched": shown(median(each["sketch"] for each in timed)),
        "In Chromium: it is in the first frame": f"{sum(each['isInFirstFrame'] for each in timed)} of {len(timed)}",
        "In Chromium: its picture is there": shown(median(each["picture"] for each in timed)),
    }


def run(sizes=SIZES):
    columns = {}
    with empty_site() as site, serving(site) as (server, address), released_save() as released:
        for size in sizes:
            key = f"LONG_{size}"
            browser = designer(site, address, key.lower(), long_process(size, key=key))
            columns[size] = answer_times(server, browser, key, released, size)
        with running_chromium() as chromium:
            for size in sizes:
                columns[size] |= browser_times(chromium, address, f"LONG_{size}")
    rows = [[name, *(column[name] for column in columns.values())] for name in columns[sizes[0]]]
    print_table("Gestures, by the number of states (and as a share of 0.1.0's time)", ["", *sizes], rows)
