"""Finds the command, and turns whatever ends it into a message and an exit status."""

import atexit
import gc
import pkgutil
import sys
from typing import NoReturn

import click

from forkyard.cli.output import print_failure
from forkyard.errors import Refusal

# A command is imported only to be run, which keeps --help quick.
COMMANDS = {
    "serve": ("forkyard.cli.serve:serve", "Run the site, with its engines and workers."),
    "prepare": ("forkyard.cli.processes:prepare", "Check outside servers, and load the datasets."),
    "web": ("forkyard.cli.processes:web", "Run the web server alone."),
    "worker": ("forkyard.cli.processes:worker", "Run the workers of one queue."),
    "watchdog": ("forkyard.cli.processes:watchdog", "Kill an outside engine when it hangs."),
    "scenario": ("forkyard.cli.scenario:scenario", "Start a scenario of your own, or check one."),
    "createadmin": ("forkyard.cli.createadmin:createadmin", "Make an account an admin."),
    "play": ("forkyard.cli.play:play", "Play one run in a fresh sandbox."),
    "verify": ("forkyard.cli.verify:verify", "Check the graph's answers against an oracle."),
    "eval": ("forkyard.cli.evaluate:evaluate", "Score the model on questions with known answers."),
    "dataset": ("forkyard.cli.dataset:dataset", "Import, fetch, list and remove datasets."),
    "loadtest": ("forkyard.cli.loadtest:loadtest", "Load this site with temporary tenants."),
    "doctor": ("forkyard.cli.doctor:doctor", "Check the engines, their limits and the workers."),
    "backup": ("forkyard.cli.backup:backup", "Write all of this site's data to one file."),
    "restore": ("forkyard.cli.backup:restore", "Load a backup into an empty home."),
    "bench": ("forkyard.cli.bench:bench", "Measure speed and memory, beside baselines."),
    "test": ("forkyard.cli.test:test", "Run the test suite, on engines of its own."),
    "check": ("forkyard.cli.django:check", "Run Django's system checks."),
    "spectacular": ("forkyard.cli.django:spectacular", "Print the API's OpenAPI schema."),
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = pkgutil.resolve_name(COMMANDS[cmd_name][0])
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="forkyard")
def forkyard() -> None:
    """A private copy of a real operational network, to break and to repair.

    Settings are FORKYARD_* environment variables: see docs/settings.md.
    """


def main() -> NoReturn:
    # Python would otherwise collect every imported module on its way out, a fifth of a second.
    atexit.register(gc.freeze)
    arguments = sys.argv[1:] or ["--help"]
    as_json = "--json" in arguments
    try:
        status = forkyard.main(arguments, prog_name="forkyard", standalone_mode=False)
    except Refusal as refusal:
        print_failure(refusal.code, refusal.detail, refusal.extra, as_json=as_json)
        status = 1
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        hint = f" See `{context.command_path} --help`." if context else ""
        print_failure("bad_input", error.format_message() + hint, {}, as_json=as_json)
        status = error.exit_code
    except click.Abort:
        print_failure("interrupted", "Interrupted.", {}, as_json=as_json)
        status = 130
    except Exception as error:
        if as_json:
            print_failure("internal_error", repr(error), {}, as_json=True)
        raise
    sys.exit(status if isinstance(status, int) else 0)
