import io

from bs4 import BeautifulSoup

from engine.operations.access import CONSOLE
from engine.operations.people.people_file.importing import import_people
from engine.operations.people.users import open_user


def form_of(response):
    form = BeautifulSoup(response.text, "html.parser").select_one("form[action$=import]")
    data = {field["name"]: field["value"] for field in form.select("[type=hidden]")}
    return data | {option.parent["name"]: option["value"] for option in form.select("option[selected]")}


def test_a_guessed_encoding_is_named_and_another_can_be_chosen(site, signed_in):
    admin, content = signed_in("root", admin=True), "name,full name\nx,谢伟\n".encode("gbk")
    preview = admin.post("/admin/people-file", data={"file": (io.BytesIO(content), "people.csv")})
    assert "The encoding was guessed to be UTF-8" in preview.text
    unseen = admin.post("/admin/people-file/import", data=form_of(preview) | {"encoding": "gb18030"})
    assert (unseen.status_code, "谢伟" in unseen.text) == (409, True)
    again = admin.post("/admin/people-file", data=form_of(preview) | {"encoding": "gb18030"})
    admin.post("/admin/people-file/import", data=form_of(again))
    assert open_user(site, CONSOLE, "x").details.display_name == "谢伟"


def test_someone_added_since_the_preview_is_not_overwritten_unseen(site, signed_in):
    admin = signed_in("root", admin=True)
    preview = admin.post("/admin/people-file", data={"file": (io.BytesIO(b"name,email\nx,a@example.com"), "p.csv")})
    import_people(site, CONSOLE, b"name,email\nx,b@example.com", "p.csv")
    refused = admin.post("/admin/people-file/import", data=form_of(preview))
    assert (refused.status_code, "(was b@example.com)" in refused.text) == (409, True)
    assert open_user(site, CONSOLE, "x").details.email == "b@example.com"
