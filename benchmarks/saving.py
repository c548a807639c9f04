"""The editor in Chromium on dense processes, beside a tiny one: from Save to "Saved", and from a click to its form."""

from collections import defaultdict
from itertools import count
from statistics import median

from benchmarks.processes import document_of, long_process
from benchmarks.shapes import any_to_any, centres
from benchmarks.sites import PASSWORD, empty_site, serving
from benchmarks.studio import designer
from benchmarks.timing import print_table, shown
from tests.chromium import running_chromium
from tests.studio.browsing import Visitor

REPEATS = 7
_numbers = count()

# From the click until the frame after the one that paints the answer: "Saved." comes with its form and outline.
_CLICK = """(selector) => new Promise((resolve) => {
  const began = performance.now();
  let bytes;
  const finish = () => resolve({ seconds: (performance.now() - began) / 1000, bytes });
  document.getElementById("panel").addEventListener("htmx:afterSwap", ({ detail }) => {
    bytes = detail.xhr.responseText.length;
    requestAnimationFrame(() => setTimeout(finish));
  }, { once: true });
  const since = () => (window.drawn = (performance.now() - began) / 1000);
  stage.addEventListener("picture-shown", () => requestAnimationFrame(() => setTimeout(since)), { once: true });
  document.querySelector(selector).click();
})"""
_PICTURE_BYTES = "performance.getEntriesByType('resource').findLast(({ name }) => /picture/.test(name)).encodedBodySize"
_IS_QUIET = "() => !document.querySelector('.htmx-request, [id^=poll-]') && !document.getAnimations().length"


def cases():
    """Each with the outcome that is saved."""
    return {
        "3 states": (long_process(3, key="TINY"), "STEP_1.PASSED"),
        "Any-to-any, 40": (document_of("DENSE", **any_to_any(40, back=False)), "S1.TO_S2"),
        "500 cost centres": (document_of("CENTRES", **centres(500, 20)), "SUBMIT.OK"),
    }


class Sitting:
    def __init__(self, chromium, address, key, place):
        self._visitor = Visitor(chromium.new_page(base_url=address, viewport={"width": 1440, "height": 900}))
        self._visitor.sign_in(key.lower(), PASSWORD)
        self._visitor.go(f"/processes/{key}/design?at={place}")
        self.page, self._state = self._visitor.page, place.partition(".")[0]
        self.taken = defaultdict(list)

    def _click(self, selector):
        self.page.wait_for_function(_IS_QUIET, polling=50, timeout=120_000)
        answer = self.page.evaluate(_CLICK, selector)
        self._visitor.settle()
        self.page.wait_for_function(_IS_QUIET, polling=50, timeout=120_000)
        return answer

    def turn(self):
        self.page.evaluate("performance.clearResourceTimings()")
        outcome = self.page.locator("#board [aria-current]").get_attribute("id")
        _, selection = (self._click(f"[id='{each}']") for each in (f"node-{self._state}", outcome))
        self.page.locator("#part-label").fill(f"New {next(_numbers)}")
        self.page.wait_for_timeout(400)  # for the findings that follow typing
        for name, answer in (("From Save to Saved", self._click("#part-save")), ("A selection", selection)):
            self.taken[name].append(answer["seconds"])
            self.taken[f"{name}: sent"].append(answer["bytes"])
        self.taken["From Save to its picture"].append(self.page.evaluate("drawn"))
        self.taken["Its picture: sent"].append(self.page.evaluate(_PICTURE_BYTES))


def run(repeats=REPEATS):
    with empty_site() as site, serving(site) as (_, address), running_chromium() as chromium:
        sittings = {}
        for name, (document, place) in cases().items():
            (key,) = document.processes
            designer(site, address, key.lower(), document)
            sittings[name] = Sitting(chromium, address, key, place)
        # In turns, so that a busy machine slows all alike. The first turn warms up.
        for sitting in [*sittings.values()] * (repeats + 1):
            sitting.turn()
    rows = []
    for measure in next(iter(sittings.values())).taken:
        taken = [sitting.taken[measure][1:] for sitting in sittings.values()]
        if "sent" in measure:
            rows.append([measure, *(f"{median(each) / 1000:.0f} kB" for each in taken)])
            continue
        for name, pick in ((measure, median), ("  the fastest", min)):
            rows.append([name, *(f"{shown(pick(each))} ({pick(each) / pick(taken[0]):.1f})" for each in taken)])
    print_table("The editor in Chromium (and as a multiple of the tiny process's time)", ["", *sittings], rows)
