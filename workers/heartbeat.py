"""Workers' heartbeats: in Redis for the admin's overview, and in a file for the hang watch."""

import threading
import time
from typing import Any

import redis
from celery import bootsteps
from celery.worker import state

from forkyard.admin import overview
from forkyard.admin.overview import WorkerHealth
from forkyard.engines import liveness
from forkyard.engines.redis_server import connect
from workers.wiring import current_services


class LoopCheck(bootsteps.StartStopStep):
    """Sends heartbeats while the worker's event loop runs, or while it is waiting for Redis."""

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent, **options)
        self._timer: Any = None
        self._watching = False

    def start(self, parent: Any) -> None:
        """Celery calls this, and `stop`, each time that it connects and loses its connection."""
        self._timer = parent.timer.call_repeatedly(liveness.BEAT_SECONDS, liveness.beat)
        if not self._watching:
            self._watching = True
            threading.Thread(
                target=self._beat_while_disconnected, name="loop-check", daemon=True
            ).start()

    def stop(self, parent: Any) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    shutdown = stop

    def _beat_while_disconnected(self) -> None:
        client = connect(current_services().store.config.redis_url)
        while True:
            try:
                client.ping()
                if self._timer is None:
                    liveness.beat()
            except redis.RedisError:
                liveness.beat()
            time.sleep(1)


def start(consumer: Any) -> None:
    def keep_beating() -> None:
        while True:
            health = WorkerHealth(
                name=consumer.hostname,
                queues=sorted(consumer.app.amqp.queues.consume_from),
                concurrency=consumer.controller.concurrency,
                busy=len(state.active_requests),
            )
            overview.record_heartbeat(current_services().store, health)
            time.sleep(overview.HEARTBEAT_SECONDS)

    threading.Thread(target=keep_beating, name="heartbeat", daemon=True).start()
