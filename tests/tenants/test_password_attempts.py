"""Wrong passwords slow the guesser, and not the owner."""

from collections import Counter

import pytest

from support.api import PASSWORD, ok
from support.people import signed_in

HOME, AWAY = "192.0.2.1", "192.0.2.2"


@pytest.fixture
def owner(in_process):
    return signed_in(in_process, "admin")


def sign_in(browser, email, password=PASSWORD):
    return browser.post("/sessions", json={"email": email, "password": password}).status_code


def guess(browser, email, times):
    return Counter(sign_in(browser, email, "a guess") for _ in range(times))


def known_browser(in_process, email):
    browser = in_process.browser(HOME)
    token = ok(browser.post("/sessions", json={"email": email, "password": PASSWORD}))["token"]
    ok(browser.delete("/sessions/current", headers={"Authorization": f"Bearer {token}"}))
    return browser


def test_one_stranger_is_slowed_and_the_owner_signs_in_from_a_new_device(in_process, owner):
    stranger = in_process.browser(AWAY)
    assert guess(stranger, owner.email, 70) == {401: 10, 429: 60}
    assert sign_in(stranger, owner.email) == 429
    assert sign_in(in_process.browser(HOME), owner.email) == 201


@pytest.mark.parametrize("exists", [True, False])
def test_many_networks_together_are_slowed_whether_or_not_the_account_exists(
    in_process, owner, exists
):
    email = owner.email if exists else "nobody@example.org"
    tried = (guess(in_process.browser(f"198.51.100.{n}"), email, 10) for n in range(7))
    assert sum(tried, Counter()) == {401: 50, 429: 20}


def test_a_known_device_or_a_session_gets_through_whatever_strangers_use_up(in_process, owner):
    known = known_browser(in_process, owner.email)
    for address in (HOME, *(f"198.51.100.{n}" for n in range(5))):
        guess(in_process.browser(address), owner.email, 10)
    assert sign_in(in_process.browser(AWAY), owner.email) == 429
    in_process.local = in_process.local.configured(passwords_per_minute=1)
    assert sign_in(known, owner.email) == 201
    ok(owner.post("/account/password", {"password": PASSWORD, "new_password": "a new phrase"}))
    owner.sign_in(owner.email, "a new phrase")


def test_guessing_from_a_known_device_is_slow_too(in_process, owner):
    assert guess(known_browser(in_process, owner.email), owner.email, 12) == {401: 10, 429: 2}


def test_a_stolen_session_gets_no_more_guesses_by_making_tokens(in_process, owner):
    tried = Counter()
    for _ in range(3):
        thief, made = in_process.browser(AWAY), ok(owner.post("/account/tokens", {"name": "A"}))
        thief.headers["Authorization"] = f"Bearer {made['token']}"
        tried += guess(thief, owner.email, 10)
    assert tried == {401: 10, 429: 20}


def test_a_device_is_known_only_to_its_own_accounts_and_until_the_password_changes(
    in_process, owner
):
    other, third = signed_in(in_process), signed_in(in_process)
    shared = known_browser(in_process, owner.email)
    for person in (other, owner):
        assert sign_in(shared, person.email) == 201
    del shared.cookies["forkyard"]
    ok(owner.post("/account/password", {"password": PASSWORD, "new_password": "a new phrase"}))
    for person in (owner, other, third):
        guess(in_process.browser(HOME), person.email, 10)
    assert sign_in(shared, owner.email, "a new phrase") == sign_in(shared, third.email) == 429
    assert sign_in(shared, other.email) == 201
