"""Django's own commands. They need no engine, and take their own arguments."""

import os
import secrets

import click
from django.core.management import execute_from_command_line

from forkyard.settings.config import load_config


def _pass_through(name: str) -> click.Command:
    @click.command(name, add_help_option=False, context_settings={"ignore_unknown_options": True})
    @click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
    def command(arguments: tuple[str, ...]) -> None:
        os.environ["DJANGO_SETTINGS_MODULE"] = "forkyard.settings.django"
        os.environ["FORKYARD_SECRET_KEY"] = load_config().secret_key or secrets.token_hex(32)
        execute_from_command_line(["forkyard", name, *arguments])

    return command


check = _pass_through("check")
spectacular = _pass_through("spectacular")
