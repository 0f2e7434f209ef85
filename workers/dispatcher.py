"""The real dispatcher: Celery carries work, and the channel layer wakes sockets."""

import asyncio
import logging
import os
import threading
from typing import Any

import redis
from celery import Celery
from channels_redis.core import RedisChannelLayer
from kombu.exceptions import OperationalError

from forkyard import logs
from forkyard.settings.layer import layer_options
from forkyard.storage.store import Store

logger = logging.getLogger(__name__)


class CeleryDispatcher:
    def __init__(self, app: Celery, store: Store) -> None:
        self._app = app
        self._store = store
        self._layer = RedisChannelLayer(**layer_options(store.config))
        self._loops: dict[int, asyncio.AbstractEventLoop] = {}
        self._notifying = threading.Lock()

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

    def notify(self, *groups: str) -> None:
        with self._notifying:
            # One loop for each process keeps its connection; a forked child needs its own.
            if os.getpid() not in self._loops:
                self._loops[os.getpid()] = asyncio.new_event_loop()
            try:
                for group in groups:
                    sending = self._layer.group_send(group, {"type": "wake"})
                    self._loops[os.getpid()].run_until_complete(sending)
            except (redis.RedisError, OSError):
                logger.warning("Redis is not answering; sockets will find the news by polling")

    def _send(self, task: str, **arguments: Any) -> None:
        arguments["request_id"] = logs.request_id()
        try:
            self._app.send_task(task, kwargs=arguments, ignore_result=True)
        except (OperationalError, redis.RedisError):
            logger.warning("Redis is not answering; %s will be sent again", task)
