"""docs/limits.md against the constants."""

import re
from pathlib import Path
from pkgutil import resolve_name

from engine.definition.spec.library import MAX_CHILDREN
from engine.operations.people.signing_in.passwords import THROTTLE_WINDOW
from engine.store.site.settings import SiteSettings

UNITS = {"": 1, "MB": 10**6, "MiB": 2**20, "minutes": 60}


def of(module, *names):
    return [resolve_name(f"{module}:{name}") for name in names]


def engine(module, *names):
    return of(f"engine.{module}", *names)


WINDOW = [THROTTLE_WINDOW.total_seconds()]
ROWS = {
    "States in a process": engine("definition.spec.process", "MAX_STATES"),
    "Tracks of a state, and how deep they nest": [
        *engine("definition.spec.process", "MAX_TRACKS"),
        *engine("definition.paths", "MAX_DEPTH"),
    ],
    "Outcomes of a state, and outcomes for every state": engine(
        "definition.spec.process", "MAX_OUTCOMES", "MAX_EVERYWHERE"
    ),
    "Columns of a table field, operands of a calculation, a number's `decimals`": [
        *engine("definition.fields.table", "MAX_COLUMNS"),
        *engine("definition.spec.calculation", "MAX_OPERANDS"),
        *engine("definition.fields.number", "MAX_DECIMALS"),
    ],
    "Rows in a table field, and values in a multiple field": [
        *{*engine("definition.fields.table", "MAX_ROWS"), *engine("definition.fields.multiple", "MAX_VALUES")}
    ],
    "A number, typed or calculated": engine("definition.fields.number", "MAX_DIGITS"),
    "A paste into a table field": of("studio.inputs.pasting", "MAX_PASTED_ROWS", "MAX_PASTED_CHARACTERS")
    + of("studio.inputs.views", "MAX_NAMES_LOOKED_UP"),
    "A paste into a group's grid": engine("definition.matrix", "MAX_CELLS")
    + engine("formats.tables.member_grid", "MAX_LENGTH"),
    "One person's unfinished requests": engine("operations.requests.unfinished", "MAX_UNFINISHED")
    + [megabytes * UNITS["MB"] for megabytes in engine("operations.requests.unfinished", "MAX_MEGABYTES")],
    "Requests decided at once, and one person's saved filters": engine("operations.requests.several", "MAX_AT_ONCE")
    + engine("operations.requests.saved_filters", "MAX_SAVED"),
    "Searches at once, in one server": engine("operations.designs.checking", "MAX_SEARCHES", "MAX_LONG_SEARCHES"),
    "Calls that wait for a long search, and trying from a state at once": engine(
        "operations.designs.checking", "MAX_WAITERS", "MAX_OTHER_JOBS"
    ),
    "What a library item lists": [*MAX_CHILDREN.values()],
    "Actions that an outcome needs, and an action's count": engine(
        "definition.spec.process", "MAX_ACTIONS_PER_OUTCOME", "MAX_COUNT"
    ),
    "Targets in one list, where a group counts as one": engine("definition.spec.process", "MAX_TARGETS"),
    "A key or user name, a label or title, other text": engine(
        "definition.spec.settings", "MAX_KEY_LENGTH", "MAX_LABEL_LENGTH", "MAX_TEXT_LENGTH"
    ),
    "A duration": [engine("definition.time.durations", "_LONGEST")[0]["d"]],
    "Open comments on a draft, and comments in one thread": engine(
        "operations.designs.reviewing.comments", "MAX_OPEN_THREADS", "MAX_COMMENTS_IN_A_THREAD"
    ),
    "Rows of a list in a form, with their conditions": of("studio.inputs.rows", "MAX_ROWS"),
    "A process file": engine("formats.process_file", "MAX_FILE_BYTES", "yaml_file.MAX_VALUES", "yaml_file.MAX_DEPTH"),
    "What YAML aliases expand to": engine("formats.syntax.yaml_file", "MAX_ALIASED_VALUES"),
    "A table": engine("formats.tables.reading.cells", "MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS"),
    "A workbook": engine("formats.tables.reading.cells", "MAX_UNPACKED_BYTES", "MAX_CELLS"),
    "A BPMN file": engine("formats.process_file", "MAX_FILE_BYTES")
    + engine("formats.bpmn.reading.elements.parsing", "MAX_TAGS", "MAX_NESTING"),
    "Flows in BPMN": engine("formats.bpmn.reading.exits", "MAX_WAYS_OUT", "MAX_FLOWS_FOLLOWED"),
    "Conditions in BPMN": engine("formats.importing.regions", "MAX_VARIABLES")
    + engine("formats.importing.expressions", "_MAX_LENGTH", "_MAX_TOKENS")
    + engine("formats.importing.regions", "MAX_BOXES"),
    "Processes in a table or BPMN file": engine("formats.importing.assembly", "MAX_PROCESSES"),
    "A file in the import preview": of("studio.importing.source", "MAX_PACKED_BYTES"),
    "An event log": [
        *engine("formats.logs.gathering", "MAX_EVENTS"),
        *engine("formats.logs.reader", "MAX_UNPACKED_BYTES"),
        *engine("operations.logs.uploads", "MAX_UPLOAD_BYTES"),
    ],
    "Different activities in a log, pairs of activity and role, and a case's name": engine(
        "formats.logs.gathering", "MAX_ACTIVITIES", "MAX_KINDS", "MAX_CASE_LENGTH"
    ),
    "A log in a workbook": engine("formats.logs.rows", "MAX_WORKBOOK_BYTES", "MAX_WORKBOOK_CELLS"),
    "A log in XES": engine("formats.logs.xes", "MAX_DEPTH", "MAX_TAG_BYTES"),
    "A table of people": engine("formats.tables.people", "MAX_PEOPLE")
    + of("studio.admin.people_file", "MAX_PEOPLE_FILE_BYTES"),
    "A PNG": engine("formats.exporting.pictures", "MAX_PIXELS", "MAX_SIDE"),
    "An attachment": [SiteSettings().upload_cap, *engine("operations.administration.site_setup", "MAX_UPLOAD_CAP")],
    "Files in a field": engine("definition.fields.file", "MAX_FILES"),
    "One person's uploads that are in no request": engine("operations.requests.attachments", "MAX_UNUSED_UPLOADS"),
    "A file's name": engine("operations.requests.attachments", "MAX_NAME_LENGTH"),
    "Automatic moves in a row": engine("run.moving.clock", "MAX_AUTOMATIC_MOVES"),
    "A search": engine("operations.requests.searching", "MAX_WORDS", "MAX_FIELDS"),
    "Rows of a breakdown in Insights, and the text that tells two apart": engine("insights.breakdowns", "MOST_HEADINGS")
    + engine("definition.fields.base", "MAX_HEADING_LENGTH"),
    "A page of requests": engine("operations.requests.searching", "MAX_PAGE_SIZE", "MAX_EXAMINED"),
    "The search through every run": engine("scenarios.explore.budget", "DEFAULT_BUDGET")
    + engine("operations.designs.checking", "TIMEOUT_SECONDS"),
    "Faults planted in one process": engine("scenarios.faults.planting", "MAX_FAULTS")
    + engine("scenarios.faults.planting.slips", "MAX_VALUES"),
    "A dry run in the studio": engine("operations.designs.dry_runs", "MAX_STEPS"),
    "A dry run through the API": of("studio.api.dry_runs", "MAX_STEPS", "MAX_PEOPLE", "MAX_EVENTS"),
    "Timers set off by one wait": engine("scenarios.playing.dry_run", "MAX_TIMERS_PER_WAIT"),
    "A plan for a simulation": engine("formats.plan_file", "MAX_PLAN_BYTES")
    + engine("simulation.plan", "MAX_DAYS", "MAX_RUNS", "MAX_PEOPLE", "MAX_REQUESTS"),
    "A simulation": engine("simulation.results", "MAX_STEPS") + engine("simulation.running", "MAX_VOTES"),
    "Laying out a diagram": engine("diagram.layout", "TIMEOUT_SECONDS"),
    "Any body": of("studio.app", "MAX_BODY_BYTES"),
    "A form, apart from its files": of("studio.security", "MAX_FORM_BYTES", "MAX_FORM_INPUTS"),
    "A JSON body": of("studio.api.inputs", "MAX_JSON_BYTES", "MAX_DEPTH"),
    "An idempotency key": engine("operations.idempotency", "MAX_KEY_LENGTH"),
    "Open connections to each process of a server": of("studio.serving.listening", "MAX_CONNECTIONS"),
    "One person's long work under way, and how long each may take": engine("operations.jobs.running", "MAX_UNFINISHED")
    + [minutes * 60 for minutes in engine("operations.jobs.attending", "MAX_MINUTES")],
    "Wrong passwords": engine(
        "operations.people.signing_in.passwords", "MAX_FAILURES_PER_NAME", "MAX_FAILURES_PER_ADDRESS"
    )
    + WINDOW,
    "Asking for a reset link": engine(
        "operations.people.signing_in.links", "MAX_RESETS_PER_NAME", "MAX_RESETS_PER_ADDRESS"
    )
    + WINDOW,
    "A password": engine("operations.people.accounts", "MIN_PASSWORD_LENGTH", "MAX_PASSWORD_LENGTH"),
    "One person's API tokens and planned absences": engine("operations.people.tokens", "MAX_TOKENS_PER_USER")
    + engine("operations.people.absences", "MAX_ABSENCES_EACH"),
    "Sign-on": engine("operations.people.sign_on.provider", "ATTEMPT_SECONDS", "TIME_LIMIT_SECONDS")
    + engine("operations.administration.sign_on_setup", "MAX_GROUP_RULES", "MAX_DOMAINS"),
    "One person's signed-in browsers": engine("operations.people.signing_in.sessions", "MAX_SESSIONS_PER_USER"),
    "Webhook endpoints and private networks": engine(
        "operations.administration.endpoints", "MAX_ENDPOINTS", "MAX_NETWORKS"
    ),
    "An email address, and any other setting": engine("definition.addresses", "MAX_ADDRESS_LENGTH")
    + engine("operations.administration.setting_checks", "MAX_SETTING_LENGTH"),
    "Connections to the mail server, and requests listed in one mail": engine(
        "store.deliveries.leases", "MAIL_CONNECTIONS"
    )
    + engine("operations.requests.mail.digest", "MAX_LISTED"),
    "Each answer of a mail server, and a webhook's call": engine("delivery.mail", "PATIENCE_SECONDS")
    + engine("delivery.webhooks", "TIME_LIMIT_SECONDS"),
}


def numbers_in(text):
    found = re.findall(r"(\d+(?:,\d{3})*) ?(MB|MiB|minutes|)", text)
    return [int(digits.replace(",", "")) * UNITS[unit] for digits, unit in found]


def test_the_page_states_the_limits_that_the_code_has():
    rows = re.findall(r"^\| (?!What \|)(.+) \| (.+) \|$", Path("docs/limits.md").read_text("utf-8"), re.MULTILINE)
    assert {name: numbers_in(text) for name, text in rows} == ROWS
