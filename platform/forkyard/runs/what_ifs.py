"""What a what-if worker does: test one plan on a fork of its own."""

import logging

from forkyard import logs
from forkyard.core.services import Services
from forkyard.kit.calls import Invocation
from forkyard.kit.models import parse
from forkyard.runs import endings, journal, steps
from forkyard.runs.lease import Abandoned, leased
from forkyard.storage.idempotency import IdempotencyKey

logger = logging.getLogger(__name__)


def try_what_if(services: Services, run_id: str, number: int) -> None:
    store = services.store
    step, run = steps.claim(store, run_id, number), journal.find(store, run_id)
    if step is None or run is None:
        return
    logger.info("What-if started", extra=logs.fields(run=run_id, step=number))
    services.notify_run(run_id)
    try:
        with leased(lambda: steps.renew(store, run_id, number)) as checkpoint:
            tool = endings.in_sandbox(services, run, services.scenario_of).tool(step.tool)
            arguments = parse(tool.arguments, step.arguments)
            invocation = Invocation(run.actor, IdempotencyKey.of(None), run_id, checkpoint)
            answer = endings.call_in_sandbox(services, run, tool, arguments, invocation)
            steps.finish(store, run_id, number, answer)
    except Abandoned:
        return
    except endings.Replaced:
        endings.end(services, run_id, "cancelled", endings.REPLACED)
    except Exception as error:  # noqa: BLE001 - whatever went wrong, the step must end
        steps.fail(store, run_id, number, endings.explain(error, run_id))
    services.notify_run(run_id)
