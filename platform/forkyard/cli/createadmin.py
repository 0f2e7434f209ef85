"""`createadmin`: the operator's way to make an admin, or to get back into a site."""

import os
import sys

import click

from forkyard.cli.output import json_option, print_json
from forkyard.cli.runtime import running
from forkyard.errors import BadInput
from forkyard.kit.models import dump, parse
from forkyard.storage.store import Store
from tenants.accounts import accounts
from tenants.accounts.records import AccountRecord, Credentials
from tenants.admin import first_admin

PASSWORD_VARIABLE = "FORKYARD_ADMIN_PASSWORD"


@click.command()
@click.option("--email", required=True, help="The admin's address.")
@json_option
def createadmin(email: str, as_json: bool) -> None:
    """Make an admin. An account that exists is promoted, and gets this password.

    The password comes from a prompt, or from FORKYARD_ADMIN_PASSWORD.
    """
    os.environ["DJANGO_SETTINGS_MODULE"] = "forkyard.settings.django"
    email = accounts.checked_email(email)
    given = parse(Credentials, {"email": email, "password": _password()})
    password_hash = accounts.checked_hash(given.password, email)
    with running(workers=False) as config:
        account = first_admin.make_admin(Store.connect(config), email, password_hash, "createadmin")
    if as_json:
        print_json(dump(AccountRecord.of(account)))
    else:
        click.echo(f"{email} is an admin.")


def _password() -> str:
    if password := os.environ.pop(PASSWORD_VARIABLE, ""):
        return password
    if not sys.stdin.isatty():
        raise BadInput(f"There is no terminal to ask for a password on. Set {PASSWORD_VARIABLE}.")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
