"""Real engines and a real `serve`, each in a temporary home."""

import json
import os
import re
import shutil
import sys
import tempfile
import threading
import time
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired, run
from typing import ClassVar

import httpx
import psutil

from forkyard.engines import lost_child
from forkyard.engines.embedded import environment, plan_engines
from forkyard.engines.service import stop_together
from forkyard.settings.config import PREFIX, Config
from forkyard.terminal import report
from tenants.provision import ensure_user

ROOT = Path(__file__).parents[2]
PLUGINS = ROOT / "tests/support/plugins"
MANAGE = [sys.executable, str(ROOT / "manage.py")]
PRIVATE = ("graph_url", "forks_url", "mongo_url", "redis_url", "secret_key")

# For a site or a command with no use for a real dataset, which is slow to load.
TOY_ONLY = {"env": {"PYTHONPATH": str(PLUGINS)}, "scenarios": "toy"}


def wait_for(condition, what="the condition", seconds=60):
    """Poll until `condition()` gives something true, and return that."""
    started = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - started
        assert waited < seconds, f"Waited {seconds} s for {what}"
        # Asking takes the processor from the work that is waited for.
        time.sleep(min(0.02 + waited / 10, 0.25))
    return result


def wait_for_replica(shard):
    sent = shard.primary.command("INFO", "replication")["master_repl_offset"]

    def caught_up():
        about = shard.replicas[0].command("INFO", "replication")
        return about.get("master_link_status") == "up" and about["slave_repl_offset"] >= sent

    wait_for(caught_up, "the replica")


def as_variables(**settings):
    """`pool_size=3` as `{"FORKYARD_POOL_SIZE": "3"}`. Full variable names pass too."""
    return {PREFIX + k.upper().removeprefix(PREFIX): str(v) for k, v in settings.items()}


def clean_environment():
    """This process's environment, less the settings that a fixture may have exported."""
    kept = {"FORKYARD_CACHE", "FORKYARD_CONDA_CHANNEL"}
    return {k: v for k, v in os.environ.items() if k in kept or not k.startswith(PREFIX)}


def manage(*arguments, env=None, **settings):
    """Run a command to its end. Keywords are settings; the home is a temporary one by default."""
    with tempfile.TemporaryDirectory(prefix="forkyard-command-") as home:
        env = clean_environment() | as_variables(**{"home": home, **settings}) | (env or {})
        return run(
            [*MANAGE, *arguments],
            env=env,
            stdin=DEVNULL,
            capture_output=True,
            text=True,
            timeout=150,
        )


def is_gone(pid):
    """An orphan stays a zombie until init collects it, which in a container may be never."""
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Engines:
    """FalkorDB, MongoDB and Redis, named "graph", "forks", "mongo" and "redis". None is restarted.

    `only` starts just some of them. `env` holds the variables that lead a process to them.
    """

    def __init__(self, home=None, only=("graph", "forks", "mongo", "redis"), **settings):
        self._own_home = home is None
        self.home = Path(home or tempfile.mkdtemp(prefix="forkyard-engines-"))
        wanted = Config(home=self.home, **dict.fromkeys(PRIVATE, "") | settings)
        self._lost_child = False
        # A thread reports at any moment, and a test may be reading standard output just then.
        self.config, services = plan_engines(wanted, ensure_user, self._report)
        self.env = as_variables(**settings) | environment(self.config)
        self._services = {service.name: service for service in services}
        self._only = [name for name in self._services if name.partition("-")[0] in only]
        self._left = threading.Event()

    def __enter__(self):
        threading.Thread(target=self._tend, daemon=True).start()
        try:
            self.start(*self._only)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._left.set()
        if self._own_home:
            self.kill(*self._services)
            shutil.rmtree(self.home, ignore_errors=True)
        else:
            self.stop(*self._services)

    def start(self, *names):
        """Start them, unless they run already, with the same address and data as before."""
        stopped = [self._services[name] for name in names if not self._services[name].process]
        for service in stopped:
            service.start()
        for service in stopped:
            wait_for(lambda s=service: self._is_ready(s), service.title)

    def stop(self, *names):
        stop_together(self._services[name] for name in names)

    def kill(self, *names):
        for name in names:
            self._services[name].kill()

    @property
    def names(self):
        return list(self._services)

    def pid(self, name):
        return self._services[name].process.pid

    def _tend(self):
        while not self._left.wait(0.2):
            for service in self._services.values():
                if process := service.process:
                    service.while_running(process.pid)
                if self._lost_child:
                    # As `serve` would, or every later test of this process would fail.
                    self._lost_child = False
                    service.kill()
                    service.start()

    def _report(self, message):
        report(message)
        self._lost_child |= message == lost_child.MESSAGE

    @staticmethod
    def _is_ready(service):
        assert service.process.status() is None, service.log.read_text()[-4000:]
        return service.is_ready()


class Site:
    """`manage.py serve`, on its own engines or on the given `Engines`.

    Keywords are settings (`pool_size=3`), and `env` adds other variables. Once it runs, `url` is
    its address, and `config` and `env` (a whole environment) are what its children have.
    """

    running: ClassVar[list["Site"]] = []

    def __init__(
        self,
        engines=None,
        *,
        home=None,
        env=None,
        args=("--port", "0"),
        command=MANAGE,
        cwd=None,
        **settings,
    ):
        self._scratch = Path(tempfile.mkdtemp(prefix="forkyard-site-"))
        self.home = Path(home or self._scratch / "home")
        self._command, self._cwd = [*command, "serve", *args], cwd
        self.url = None
        self.env = {
            **clean_environment(),
            # Fewer processes to start.
            **as_variables(load_test_workers=0, web_workers=1),
            **(engines.env if engines else {}),
            **as_variables(home=self.home, **settings),
            **(env or {}),
        }

    def __enter__(self):
        with (self._scratch / "out").open("wb") as out, (self._scratch / "err").open("wb") as err:
            self.process = Popen(
                self._command, cwd=self._cwd, env=self.env, stdin=DEVNULL, stdout=out, stderr=err
            )
        # Stops serve even if pytest is killed, which closes this pipe.
        minder = ["sh", "-c", 'read line; kill "$0"', str(self.process.pid)]
        self._minder = Popen(minder, stdin=PIPE, process_group=0)
        Site.running.append(self)
        try:
            self.url = wait_for(self._address, "serve to be ready", seconds=150)
        except BaseException as error:
            error.add_note(self.logs())
            self.__exit__()
            raise
        self.env |= self._state()["env"]
        values = {k.removeprefix(PREFIX).lower(): v for k, v in self.env.items() if PREFIX in k}
        self.config = Config(**{k: v for k, v in values.items() if k in Config.model_fields})
        return self

    def __exit__(self, _kind=None, error=None, _traceback=None):
        if error:
            error.add_note(self.logs())
        Site.running.remove(self)
        self._minder.kill()
        self._minder.communicate()
        self.process.terminate()
        try:
            self.process.wait(30)
        except TimeoutExpired:
            self.process.kill()
            raise
        finally:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def pids(self):
        """By name: web, runs, what-ifs, upkeep and, where embedded, graph, mongo and redis."""
        return self._state()["children"]

    def pid(self, name):
        return self.pids()[name]

    def answers(self):
        try:
            return httpx.get(f"{self.url}/readyz", trust_env=False).is_success
        except httpx.TransportError:
            return False

    def stdout(self):
        return (self._scratch / "out").read_text()

    def stderr(self):
        return (self._scratch / "err").read_text()

    def logs(self, lines=40):
        """The end of what `serve` and each child but MongoDB, which is wordy, have printed."""
        files = [self._scratch / "err", *sorted(self.home.glob("logs/*.log"))]
        return "\n".join(
            "\n".join([f"--- {file.name}", *file.read_text(errors="replace").splitlines()[-lines:]])
            for file in files
            if file.name != "mongo.log"
        )

    def _address(self):
        assert self.process.poll() is None, "serve ended before it was ready"
        found = re.search(r"(http://\S+)\n", self.stdout())
        return found and found[1]

    def _state(self):
        return json.loads((self.home / "run/serve.json").read_text())
