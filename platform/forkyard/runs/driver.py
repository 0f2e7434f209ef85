"""What a run worker does: take a queued run, and drive its procedure step by step."""

import logging

from forkyard import logs
from forkyard.core.services import Services
from forkyard.kit.models import dump
from forkyard.runs import endings, journal
from forkyard.runs.journal import StoredRun
from forkyard.runs.lease import Abandoned, leased
from forkyard.runs.stepping import Driver
from forkyard.runs.talk.conductor import Conductor

logger = logging.getLogger(__name__)


def drive_next(services: Services) -> None:
    if run := journal.claim(services.store):
        # The message that woke this worker may have been sent for another run.
        with logs.on_behalf_of(run.properties.get("request_id")):
            _drive(services, run)


def _drive(services: Services, run: StoredRun) -> None:
    run_id = run.id
    logger.info("Run started", extra=logs.fields(run=run_id, procedure=run.procedure))
    services.notify_run(run_id, run.properties.get("classroom"))
    try:
        with leased(lambda: journal.renew(services.store, run_id)) as checkpoint:
            driver = Driver(services, run, checkpoint)
            if "talk" in run.properties:
                result = Conductor(services, run, driver, checkpoint).conduct()
            else:
                result = driver.follow(driver.scenario.procedure(run.procedure), run.arguments)
            endings.end(services, run_id, "finished", None, dump(result))
    except Abandoned:
        if latest := journal.find(services.store, run_id):
            endings.settled(services, latest)
    except endings.Replaced:
        endings.end(services, run_id, "cancelled", endings.REPLACED)
    except Exception as error:  # noqa: BLE001 - whatever went wrong, the run must end
        endings.end(services, run_id, "failed", endings.explain(error, run_id))
