"""What a load-test worker does: take the queued test, run it, and clean up whatever happens."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

import uvloop

from forkyard import logs, periodic
from forkyard.core.services import Services
from forkyard.errors import Refusal, Unavailable
from forkyard.loadtests import checker, reports
from forkyard.loadtests.outcome import outcome_of
from forkyard.loadtests.pacing import Pacer, RequestFailed
from forkyard.loadtests.profiles import Measurement
from forkyard.loadtests.records import LoadTest, Outcome, Tick
from forkyard.loadtests.tenant_group import TenantGroup, delete_tenants
from forkyard.runs.lease import Abandoned, leased
from forkyard.storage.notifications import load_test_group

logger = logging.getLogger(__name__)

CHECK_SECONDS = 0.2


def run_next(services: Services) -> None:
    if (claimed := reports.claim(services.store)) is None:
        return
    (test, request_id), store = claimed, services.store
    # A periodic task keeps the lease through the clean-up of a test that was cancelled.
    with logs.on_behalf_of(request_id), periodic.running(lambda: reports.renew(store, test.id)):
        logger.info("Load test started", extra=logs.fields(load_test=test.id))
        outcome, reason = None, None
        try:
            with leased(lambda: reports.renew(store, test.id)) as checkpoint:
                outcome = uvloop.run(_until_cancelled(services, test, checkpoint))
        except Abandoned:
            pass
        except (Refusal, RequestFailed) as error:
            reason = str(error)
        except Exception as error:
            logger.exception("Load test %s failed", test.id)
            reason = f"An unexpected {type(error).__name__} stopped it. The worker's log has more."
        # If this fails, the reaper does it.
        with suppress(Unavailable):
            reports.renew(store, test.id, "Cleaning up")
            delete_tenants(services, test.id)
            reports.mark_cleaned(store, test.id)
        reports.end(store, test.id, "finished" if outcome else "failed", reason, outcome)
        services.notify(load_test_group(test.id))


async def _until_cancelled(
    services: Services, test: LoadTest, checkpoint: Callable[[], None]
) -> Outcome:
    work = asyncio.create_task(_measure(services, test))
    while not work.done():
        await asyncio.wait([work], timeout=CHECK_SECONDS)
        checkpoint()
    return work.result()


async def _measure(services: Services, test: LoadTest) -> Outcome:
    store = services.store

    def report_progress(doing: str) -> None:
        with suppress(Unavailable):
            if not reports.renew(store, test.id, doing):
                raise Abandoned
        services.notify(load_test_group(test.id))

    def on_tick(tick: Tick) -> None:
        with suppress(Unavailable):
            reports.add_tick(store, test.id, tick)
        services.notify(load_test_group(test.id))

    group = TenantGroup(services, test.id, services.catalog[str(test.plan.scenario)])
    measurement = Measurement(test.plan, group, Pacer(on_tick), report_progress)
    measured = await measurement.measure()
    await asyncio.to_thread(report_progress, "Checking every tenant")
    await asyncio.to_thread(checker.check, group, measurement.verdict)
    return outcome_of(measurement, measured)
