"""Starts the engines and workers that a command needs, and stops them again."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import click

from forkyard.engines import apps
from forkyard.engines.embedded import environment, plan_engines
from forkyard.engines.home import Home
from forkyard.engines.home_locks import own_or_borrow
from forkyard.engines.ports import LOOPBACK, free_port
from forkyard.engines.process import raise_open_file_limit
from forkyard.engines.service import Service
from forkyard.engines.signals import stop_on_signals
from forkyard.engines.supervisor import Supervisor
from forkyard.errors import SetupFailed, Unavailable
from forkyard.settings.config import MAX_SHARDS, PREFIX, Config, load_config
from forkyard.terminal import report, warn
from tenants.provision import ensure_user

F = TypeVar("F", bound=Callable[..., Any])

# A command that differs from `serve` in one of these would queue work that its workers never see.
_MUST_AGREE = ("GRAPH_URL", "REDIS_URL", "NAMESPACE")


def _as_setting(name: str, minimum: int, maximum: int, help_text: str) -> Callable[[F], F]:
    def export(_context: click.Context, _option: click.Parameter, value: int | None) -> None:
        if value is not None:
            os.environ[PREFIX + name.upper()] = str(value)

    kind = click.IntRange(minimum, maximum)
    return click.option(f"--{name}", type=kind, callback=export, expose_value=False, help=help_text)


def layout_options(command: F) -> F:
    shards = _as_setting("shards", 1, MAX_SHARDS, "Make a new home's FalkorDB a local cluster.")
    return shards(_as_setting("replicas", 0, 3, "Of each shard; 1 by default.")(command))


@contextmanager
def running(*, workers: bool, site: bool = False, prepared: bool = True) -> Iterator[Config]:
    """Use this home's running `serve`, or else start engines, with workers or a site if asked.

    Unless `prepared`, the engines are not checked, and nothing is loaded into them.
    """

    def services(config: Config, env: dict[str, str]) -> list[Service]:
        if site:
            return apps.site(config, env, LOOPBACK, free_port())
        return apps.workers(config, env) if workers else []

    config = load_config()
    with (
        stop_on_signals(),
        own_or_borrow(Home(config.home), report, may_borrow=True) as borrowed,
    ):
        if borrowed is not None:
            with _exported(_merge_settings(borrowed)):
                config = load_config()
                if prepared:
                    _prepare(config, beside_serve=True)
                yield config
        else:
            with started(config, Supervisor(report), services, prepared=prepared) as config:
                yield config


@contextmanager
def started(
    config: Config,
    supervisor: Supervisor,
    services: Callable[[Config, dict[str, str]], list[Service]],
    *,
    prepared: bool = True,
) -> Iterator[Config]:
    """Start the engines and `services` side by side, and yield once all are ready."""
    raise_open_file_limit()
    config, engines = plan_engines(config, ensure_user, report)
    with _exported(environment(config)):
        try:
            if engines:
                report(f"Starting {', '.join(engine.title for engine in engines)}")
            supervisor.start(*engines)
            supervisor.wait_until_ready("redis", "graph")
            own = services(config, {**os.environ, "PYTHONUNBUFFERED": "1"})
            supervisor.start(*(apps.watched(each, Home(config.home), report) for each in own))
            if prepared:
                _prepare(config)
                supervisor.wait_until_ready("mongo")
                _check_mongodb(config)
            supervisor.wait_until_ready()
            yield config
        finally:
            supervisor.stop()


# These two import late, so that the children boot meanwhile and the settings are exported first.
def _prepare(config: Config, *, beside_serve: bool = False) -> None:
    from workers.startup import prepare

    prepare(config, report, beside_serve=beside_serve)


def _check_mongodb(config: Config) -> None:
    from tenants.connection import check_server

    try:
        check_server(config)
    except Unavailable:
        warn("MongoDB doesn't answer. Sandboxes work without it; accounts will once it is back.")


def _merge_settings(borrowed: dict[str, str]) -> dict[str, str]:
    """The settings of the running `serve`, overridden by those that this command was given."""
    own = {name: value for name, value in os.environ.items() if value and name.startswith(PREFIX)}
    for name in (PREFIX + setting for setting in _MUST_AGREE):
        if own.get(name, borrowed[name]) != borrowed[name]:
            raise SetupFailed(
                f"The `serve` that runs in this home has another {name}. Unset {name} to work "
                "with it, or set FORKYARD_HOME to another folder."
            )
    return borrowed | own


@contextmanager
def _exported(variables: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
