import pytest

from engine.operations.access import CONSOLE
from engine.operations.errors import Forbidden, NotFound
from engine.operations.people.tokens import actor_for_token, create_token, list_tokens, revoke_token
from tests.accounts import everything_stored, person, statements


def test_a_token_names_its_owner_in_one_statement_until_revoked(any_site):
    kim = person(any_site, "kim")
    token = create_token(any_site, kim, "Payroll")
    with statements(any_site) as seen:
        assert actor_for_token(any_site, token) == kim
    assert len(seen) == 1
    assert [actor_for_token(any_site, wrong) for wrong in ("", token[:-1], "\0\ud800")] == [None] * 3
    [listed] = list_tokens(any_site, kim)
    revoke_token(any_site, kim, listed.id)
    assert actor_for_token(any_site, token) is None


def test_only_the_hash_is_stored(site):
    token = create_token(site, person(site, "kim"), "Payroll")
    assert b"Payroll" in everything_stored(site)
    assert token.encode() not in everything_stored(site)


def test_tokens_are_their_owners_own_even_from_a_site_admin(site):
    kim, admin = person(site, "kim"), person(site, "root", admin=True)
    assert actor_for_token(site, create_token(site, CONSOLE, "Script", owner="kim")) == kim
    assert list_tokens(site, admin) == []
    with pytest.raises(NotFound):
        revoke_token(site, admin, list_tokens(site, kim)[0].id)
    with pytest.raises(Forbidden):
        create_token(site, admin, "Script", owner="kim")
