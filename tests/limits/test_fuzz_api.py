"""Schemathesis makes calls from our OpenAPI document, in process."""

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


def test_every_answer_is_one_that_the_document_promises(site, postgresql_site, furnish, rounds):
    """Making up a call takes longer than answering it, so each goes to both databases."""
    both, statuses = [furnish(site), furnish(postgresql_site)], set()
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", both[0].app)
    for operation in (result.ok() for result in schema.get_all_operations()):
        # Made-up addresses would all end in 404, before anything else is read.
        real = {"id": 1} if "{id}" in operation.path else {"key": "P"} if "/processes/{" in operation.path else None
        valid, invalid = (operation.as_strategy(mode, path_parameters=real) for mode in GenerationMode)

        @given(valid | invalid)
        @settings(
            max_examples=len(rounds(20)),
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        def call(case):
            for each in both:
                headers = {"Authorization": f"Bearer {each.tokens['owner']}"}
                statuses.add(case.call_and_validate(app=each.app, headers=headers, checks=CHECKS).status_code)

        call()
    assert {200, 422} <= statuses
