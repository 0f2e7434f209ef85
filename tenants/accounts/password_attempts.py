"""Keeps guessing at passwords slow, without letting the guesser shut the owner out.

Wrong passwords count against where they came from. A known device has a count of its own, which
no stranger can add to.
"""

from contextlib import ExitStack

from forkyard.storage import rates
from forkyard.storage.store import Store, hashed
from tenants.accounts import accounts
from tenants.accounts.accounts import Account, WrongCredentials

# One count for all of an account's tokens, since a stolen session could make any number of them.
SIGNED_IN = "signed in"


def authenticate(
    store: Store, email: str, password: str, address: str, device: str | None
) -> Account:
    """An address with no account is counted like any other, so a refusal tells nothing."""
    config = store.config
    counts = [(hashed(email, device or address), config.sign_ins_per_minute)]
    if device is None:
        # After the first, so that one network's refused guesses can't use this one up.
        counts.append((email, config.wrong_passwords_per_minute))
    with ExitStack() as stack:
        for who, most in counts:
            stack.enter_context(
                rates.failures(store, "wrong passwords", who, most, WrongCredentials)
            )
        return accounts.authenticate(config, email, password)
