from tests.engine.operations.requests.test_forms import CLAIM, ROWS
from tests.live import Live


def test_rows_and_several_values_go_in_and_come_back_exact(empty_api, site, clock):
    Live(site, CLAIM)
    url = empty_api.start(data={"items": [{"price": "0.10"}, *ROWS[1:]], "team": ["r2", "r1"]})
    answer = empty_api["requester"].get(url)
    assert answer.json["data"]["items"][1] == {"what": "=Hotel", "price": 20, "cost": 20}
    assert answer.json["data"]["team"] == ["r2", "r1"]
    assert '"cost":0.10' in answer.text
    assert '"cost":0.10' in empty_api["requester"].get(f"{url}/history").text


def test_a_cell_that_does_not_fit_is_named(empty_api, site):
    Live(site, CLAIM)
    refused = empty_api["requester"].post("/requests", {"process": "P", "data": {"items": [{}, {"price": "x"}]}})
    assert (refused.status_code, refused.json["code"]) == (422, "invalid_value")
    assert refused.json["message"].startswith("Price in row 2 of Items:")
