"""What workers do: run the next queued run, or test one of its what-ifs on a fork."""

import logging
from collections.abc import Callable

from pydantic import BaseModel

from forkyard import logs
from forkyard.core.services import Services
from forkyard.kit.models import dump, parse
from forkyard.runs import journal, lifecycle, steps
from forkyard.runs.driver import Driver
from forkyard.runs.entering import call_in_sandbox, in_run_sandbox
from forkyard.runs.journal import StoredRun
from forkyard.runs.lease import Abandoned, leased
from forkyard.runs.tool_execution import Invocation
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.notifications import run_group

logger = logging.getLogger(__name__)


ModelRunner = Callable[[Services, StoredRun, Driver, Callable[[], None]], BaseModel]
"""Carries out a run in which a model takes part. `forkyard.llm` has it."""


def run_next(services: Services, run_with_model: ModelRunner) -> None:
    if run := journal.claim(services.store):
        # The message that woke this worker may have been sent for another run.
        with logs.on_behalf_of(run.properties.get("request_id")):
            _drive(services, run, run_with_model)


def _drive(services: Services, run: StoredRun, run_with_model: ModelRunner) -> None:
    run_id = run.id
    logger.info("Run started", extra=logs.fields(run=run_id, procedure=run.procedure))
    lifecycle.announce(services, run_id, run.properties.get("classroom"))
    try:
        with leased(lambda: journal.renew(services.store, run_id)) as checkpoint:
            driver = Driver(services, run, checkpoint)
            if "talk" in run.properties:
                result = run_with_model(services, run, driver, checkpoint)
            else:
                result = driver.follow(driver.scenario.procedure(run.procedure), run.arguments)
            lifecycle.end(services, run_id, "finished", None, dump(result))
    except Abandoned:
        if latest := journal.find(services.store, run_id):
            lifecycle.fail_if_overdue(services, latest)
    except lifecycle.Replaced:
        lifecycle.end(services, run_id, "cancelled", lifecycle.REPLACED)
    except Exception as error:  # noqa: BLE001 - whatever went wrong, the run must end
        lifecycle.end(services, run_id, "failed", lifecycle.explain(error, run_id))


def run_what_if(services: Services, run_id: str, number: int) -> None:
    store = services.store
    step, run = steps.claim(store, run_id, number), journal.find(store, run_id)
    if step is None or run is None:
        return
    logger.info("What-if started", extra=logs.fields(run=run_id, step=number))
    services.notify(run_group(run_id))
    try:
        with leased(lambda: steps.renew(store, run_id, number)) as checkpoint:
            tool = in_run_sandbox(services, run, services.scenario_of).tool(step.tool)
            arguments = parse(tool.arguments, step.arguments)
            invocation = Invocation(run.actor, IdempotencyKey.of(None), run_id, checkpoint)
            answer = call_in_sandbox(services, run, tool, arguments, invocation)
            steps.finish(store, run_id, number, answer)
    except Abandoned:
        return
    except lifecycle.Replaced:
        lifecycle.end(services, run_id, "cancelled", lifecycle.REPLACED)
    except Exception as error:  # noqa: BLE001 - whatever went wrong, the step must end
        steps.fail(store, run_id, number, lifecycle.explain(error, run_id))
    services.notify(run_group(run_id))
