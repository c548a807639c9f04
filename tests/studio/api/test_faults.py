def test_a_missed_fault_is_noticed_once_its_test_is_written(api):
    designer = api["designer"]
    before = designer.get("/processes/NAG/faults", version="draft").json
    assert before["planted"] == before["harmless"] + before["noticed"] + len(before["missed"])
    fault = before["missed"][0]
    assert len(designer.post("/processes/NAG/tests", {"fault": fault["id"]}).json["tests"]) == 1
    assert fault not in designer.get("/processes/NAG/faults", version="draft").json["missed"]
