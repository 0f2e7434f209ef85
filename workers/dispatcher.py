"""The real dispatcher: Celery carries the work."""

import logging
from typing import Any

import redis
from celery import Celery
from kombu.exceptions import OperationalError

from forkyard import logs
from forkyard.storage.store import Store

logger = logging.getLogger(__name__)


class CeleryDispatcher:
    def __init__(self, app: Celery, store: Store) -> None:
        self._app = app
        self._store = store

    def send_run(self) -> None:
        self._send("forkyard.run")

    def send_what_if(self, run_id: str, step: int) -> None:
        self._send("forkyard.what_if", run_id=run_id, step=step)

    def send_job(self) -> None:
        self._send("forkyard.job")

    def send_refill(self) -> None:
        self._send("forkyard.refill")

    def send_load_test(self) -> None:
        self._send("forkyard.load_test")

    def waiting(self, queue: str) -> int:
        prefix = self._app.conf.broker_transport_options["global_keyprefix"]
        return int(self._store.redis.llen(prefix + queue))

    def _send(self, task: str, **arguments: Any) -> None:
        arguments["request_id"] = logs.request_id()
        try:
            self._app.send_task(task, kwargs=arguments, ignore_result=True)
        except (OperationalError, redis.RedisError):
            logger.warning("Redis is not answering; %s will be sent again", task)
