"""The application that `celery -A workers.app` starts."""

import os
from pathlib import Path
from typing import Any

from celery import signals

from forkyard.settings.config import load_config
from workers.queues import celery_for

app = celery_for(load_config())


@signals.worker_ready.connect
def _say_ready(**_: Any) -> None:
    if ready_file := os.environ.get("FORKYARD_READY_FILE"):
        Path(ready_file).touch()
