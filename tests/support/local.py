"""The platform inside the test's own process, on the real engines.

Work that Celery would carry is done at once, so a test can step through a scenario.
"""

import sys
from contextlib import contextmanager
from dataclasses import replace

from forkyard.access import grants
from forkyard.bundles import hibernation
from forkyard.bundles.operations import export_sandbox, import_sandbox
from forkyard.core.caller import Caller
from forkyard.core.catalog import Catalog
from forkyard.core.services import Services
from forkyard.history.rewinding import reset_sandbox, rewind_sandbox, undo_reset
from forkyard.kit.models import dump
from forkyard.kit.world import Call, Fork
from forkyard.runs.operations import approve_decision, reject_decision, start_run
from forkyard.runs.tool_calls import call_tool
from forkyard.sandboxes.entering import enter
from forkyard.sandboxes.operations import get_sandbox, open_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.storage.store import Store
from forkyard.studies.comparing import compare_alternatives
from forkyard.studies.restoring import restore_alternative
from forkyard.studies.saving import list_alternatives, save_alternative
from forkyard.upkeep import startup
from forkyard.worlds import log
from support.stack import PLUGINS
from workers.inline import InlineDispatcher
from workers.wiring import HOOKS


def toy_scenario():
    """Imported by its file, so that its entry point stays out of this process."""
    sys.path.append(str(PLUGINS))
    try:
        import toy_scenario as module
    finally:
        sys.path.remove(str(PLUGINS))
    return module


class Inline(InlineDispatcher):
    """With `working` off, it drops runs, as a restarted broker would."""

    working = True

    def send_run(self):
        if self.working:
            super().send_run()

    def send_job(self):
        if self.working:
            super().send_job()


class Local:
    def __init__(self, config, scenarios, **settings):
        self.store = Store.connect(config.model_copy(update=settings))
        self.dispatcher = Inline()
        self.services = self.dispatcher.services = Services(
            self.store, Catalog(scenarios), self.dispatcher, HOOKS
        )
        startup.prepare(self.services)

    def configured(self, **settings):
        """The same data under other settings."""
        return Local(self.store.config, self.services.catalog, **settings)

    def caller(self, address="local"):
        return Caller(self.services, grants.new_visitor(self.store), address)

    def open(self, scenario="toy", dataset=None):
        caller = self.caller()
        return LocalBox(caller, open_sandbox(caller, scenario, dataset)[0].id)

    def import_(self, content):
        caller = self.caller()
        return LocalBox(caller, import_sandbox(caller, content).id)

    def graphs(self, kind):
        return [each.graph for each in self.store.namer.existing() if each.kind == kind]

    @contextmanager
    def scratch(self):
        with self.store.copier.scratch() as graph:
            yield Fork(Call(self.services.templates()[0], self.store), graph, "scratch")


class LocalBox:
    """A sandbox. Answers and runs come as the API's JSON."""

    def __init__(self, caller, sandbox_id):
        self.caller = caller
        self.id = sandbox_id

    def held_by(self, grant):
        return LocalBox(replace(self.caller, grant=grant), self.id)

    def enter(self):
        return enter(self.caller, self.id, Right.READ)

    def get(self):
        return dump(get_sandbox(self.caller, self.id))

    def tool(self, name, arguments=None, key=None):
        return dump(call_tool(self.caller, self.id, name, arguments or {}, key=key))

    def run(self, procedure=None, arguments=None):
        return dump(start_run(self.caller, self.id, procedure, arguments))

    def approve(self, decision_id):
        return dump(approve_decision(self.caller, self.id, decision_id))

    def reject(self, decision_id, reason=None):
        return dump(reject_decision(self.caller, self.id, decision_id, reason))

    def events(self):
        return log.events(self.enter().graph)

    def undo(self, key=None):
        return dump(undo_reset(self.caller, self.id, key=key))

    def rewind(self, revision, key=None):
        return dump(rewind_sandbox(self.caller, self.id, revision, key=key))

    def save(self, name, key=None):
        return dump(save_alternative(self.caller, self.id, name, key=key))

    def restore(self, which, key=None):
        return dump(restore_alternative(self.caller, self.id, which, key=key))

    def alternatives(self):
        return list(map(dump, list_alternatives(self.caller, self.id)))

    def compare(self, *chosen):
        """Each alternative's figures, by its name."""
        compared = compare_alternatives(self.caller, self.id, chosen)
        return {each.name: each.figures for each in compared.alternatives}

    def hibernate(self):
        """As if it had been idle for long enough."""
        return hibernation.hibernate(self.caller.store, self.id, unused_since=2**47)

    def export(self):
        return export_sandbox(self.caller, self.id)

    def reset(self, key=None):
        return dump(reset_sandbox(self.caller, self.id, key=key))
