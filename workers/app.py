"""The application that `celery -A workers.app` starts."""

import gc
import logging.config
import os
from pathlib import Path
from typing import Any

from celery import signals

from forkyard import logs
from forkyard.settings.config import load_config
from workers import heartbeat
from workers.queues import celery_for

app = celery_for(load_config())
app.steps["consumer"].add(heartbeat.LoopCheck)


@signals.setup_logging.connect
def _log_as_json(**_: Any) -> None:
    logging.config.dictConfig(logs.configuration(load_config().log_level))


@signals.worker_init.connect
def _freeze_imports(**_: Any) -> None:
    # A tool makes many objects, and each full collection would walk every imported module too.
    gc.freeze()


@signals.worker_process_init.connect
def _lower_priority(**_: Any) -> None:
    # Runs and what-ifs keep every core busy. Requests are short, and someone waits for each.
    os.nice(10)


@signals.worker_ready.connect
def _announce_ready(sender: Any, **_: Any) -> None:
    heartbeat.start(sender)
    if ready_file := os.environ.get("FORKYARD_READY_FILE"):
        Path(ready_file).touch()
