"""What a what-if worker does: test one plan on a fork of its own."""

import logging

from forkyard import logs
from forkyard.kit.calls import Caller
from forkyard.kit.models import parse
from forkyard.runs import endings, journal, steps
from forkyard.runs.lease import Abandoned, leased
from forkyard.runs.yard import Yard
from forkyard.storage.idempotency import IdempotencyKey

logger = logging.getLogger(__name__)


def try_what_if(yard: Yard, run_id: str, number: int) -> None:
    store = yard.store
    step, run = steps.claim(store, run_id, number), journal.find(store, run_id)
    if step is None or run is None:
        return
    logger.info("What-if started", extra=logs.fields(run=run_id, step=number))
    yard.announce(run_id)
    try:
        with leased(lambda: steps.renew(store, run_id, number)) as checkpoint:
            tool = endings.in_sandbox(yard, run, yard.scenario_of).tool(step.tool)
            arguments = parse(tool.arguments, step.arguments)
            caller = Caller(run.actor, IdempotencyKey.of(None), run_id, checkpoint)
            answer = endings.call_in_sandbox(yard, run, tool, arguments, caller)
            steps.finish(store, run_id, number, answer)
    except Abandoned:
        return
    except endings.Replaced:
        endings.end(yard, run_id, "cancelled", endings.REPLACED)
    except Exception as error:  # noqa: BLE001 - whatever went wrong, the step must end
        steps.fail(store, run_id, number, endings.explain(error, run_id))
    yard.announce(run_id)
