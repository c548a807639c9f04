"""A dry run without a browser."""

from tests.studio.forms import HTMX

JOB = "STANDARD_JOB_APPLICATION"
IN_RUN = HTMX | {"HX-Target": "run"}


def act(client, key="PURCHASE", does="act", data=None, **query):
    return client.post(f"/processes/{key}/try/{does}", query_string=query, data=data or {}, headers=IN_RUN)


def timeline_of(page):
    return [button["aria-label"].split(": ", 1)[1] for button in page.select(".moment .step-back")]
