import re
from pathlib import Path

from studio.manual.contents import EXPLAINED_IN
from studio.manual.views import titles


def test_the_side_navigation_has_every_page_in_the_readmes_order(owner):
    table = Path("README.md").read_text("utf-8").partition("## Manual")[2]
    listed = dict.fromkeys(re.findall(r"\(docs/([\w-]+)\.md\)", table))
    assert [link["href"] for link in owner.page("/manual/").select(".side-nav a")] == [
        f"/manual/{name}.md" for name in listed if name in titles()
    ]
    assert set(listed) >= set(titles())


def test_each_page_links_to_a_part_of_the_manual_that_exists(owner, import_case):
    for part in EXPLAINED_IN.values():
        name, _, anchor = part.partition("#")
        assert owner.page(f"/manual/{name}.md").select(f"#{anchor or 'main'}"), part
    import_case("purchase")
    for tab, part in [("try", "testing.md#try-it"), ("form", "designing.md#form")]:
        assert owner.page(f"/processes/PURCHASE/{tab}").select_one(".site-help a")["href"] == f"/manual/{part}"
