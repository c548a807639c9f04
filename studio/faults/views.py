"""Whether the tests would notice a fault: one section, which the tab and the review share."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, render_template, request

from engine.operations.designs import planted_faults, saved_tests
from engine.operations.jobs.running import Job
from studio.context import actor, site
from studio.editor.page.opening import ProcessPage
from studio.editor.tabs.boards import tested

blueprint = Blueprint("faults", __name__, url_prefix="/processes/<key>/tests/faults")


@blueprint.route("", methods=["GET", "POST"])
def show(key: str) -> str:
    here = ProcessPage(key)
    if request.method == "POST":
        planted_faults.plant(site(), actor(), here.opened)
    is_on_the_tab = "review" not in request.args
    results, coverage = tested(here.design) if is_on_the_tab else (None, None)
    return render_template(
        "faults/section.html", here=here, is_on_the_tab=is_on_the_tab, results=results, coverage=coverage
    )


@blueprint.app_template_global()
def work_on_tests(here: ProcessPage) -> tuple[Job | None, Job | None]:
    """The planting of faults, and the writing of tests: all of them, or that for the fault in the address."""
    writing = saved_tests.being_written(site(), actor(), here.opened, request.args.get("fault") or None)
    return planted_faults.planting(site(), actor(), here.opened), writing


@blueprint.app_template_global()
def with_missed_faults(marks: Mapping[str, str], job: Job | None) -> dict[str, Any]:
    missed = job.result.missed if job and job.result else ()
    return {**marks, **{str(fault.place): "missed" for fault in missed}}
