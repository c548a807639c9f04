import pytest

from engine.store.database import schema
from engine.store.site import home
from engine.store.site.home import Home, HomeError


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg"])
def test_each_spelling_of_postgresql_means_the_driver_that_is_shipped(tmp_path, scheme):
    url = Home(tmp_path, f"{scheme}://ann:secret@db/waypost").database_url()
    assert (url.drivername, url.password, url.database) == ("postgresql+psycopg", "secret", "waypost")


@pytest.mark.parametrize("url", ["secret", "mysql://ann:secret@db/waypost", "postgresql://ann:secret@db:port/waypost"])
def test_a_bad_url_is_explained_without_its_password(tmp_path, url):
    with pytest.raises(HomeError, match="must look like") as error:
        Home(tmp_path, url).database_url()
    assert "secret" not in str(error.value)


def test_a_missing_driver_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setattr(home, "find_spec", lambda _: None)
    with pytest.raises(HomeError, match=r"waypost\[postgresql\]"):
        Home(tmp_path, "postgres://db/waypost").database_url()


def test_a_new_site_has_the_current_schema(any_site):
    assert schema.is_current(any_site.database)
