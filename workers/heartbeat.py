"""Each worker says now and then that it is alive, for the admin's console."""

import threading
import time
from typing import Any

from celery.worker import state

from forkyard.runs import oversight
from forkyard.runs.oversight import WorkerHealth
from workers.wiring import current_yard


def start(consumer: Any) -> None:
    def keep_beating() -> None:
        while True:
            health = WorkerHealth(
                name=consumer.hostname,
                queues=sorted(consumer.app.amqp.queues.consume_from),
                concurrency=consumer.controller.concurrency,
                busy=len(state.active_requests),
            )
            oversight.beat(current_yard().store, health)
            time.sleep(oversight.HEARTBEAT_SECONDS)

    threading.Thread(target=keep_beating, name="heartbeat", daemon=True).start()
