"""Celery's settings.

Runs and what-ifs have queues and workers of their own, so a waiting run can't starve its forks.
"""

from celery import Celery

from forkyard.settings.config import Config

# Celery's limit only kills work that ignores the journal's, which comes first.
KILL_AFTER_SECONDS = 10


def celery_for(config: Config) -> Celery:
    app = Celery("forkyard", broker=config.redis_url, include=["workers.tasks"], fixups=[])
    app.conf.update(
        task_routes={
            "forkyard.run": {"queue": "runs"},
            "forkyard.job": {"queue": "runs"},
            "forkyard.what_if": {"queue": "what_ifs"},
            "forkyard.load_test": {"queue": "load_tests"},
            "forkyard.refill": {"queue": "upkeep"},
            "forkyard.reap": {"queue": "upkeep"},
            "forkyard.lms": {"queue": "upkeep"},
            "forkyard.hibernate": {"queue": "upkeep"},
        },
        task_ignore_result=True,
        task_publish_retry=False,
        task_time_limit=config.run_seconds + KILL_AFTER_SECONDS,
        # A late acknowledgement keeps a busy worker from taking a message that another could start.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_connection_timeout=1,
        broker_transport_options={
            "global_keyprefix": f"{config.namespace}:celery:",
            "socket_connect_timeout": 1,
            # Leases make up for lost messages, so Redis need not track them. If it did, an
            # acknowledgement that met a dead Redis would stop the worker from taking messages.
            "ack_emulation": False,
        },
        beat_scheduler="celery.beat:Scheduler",
        beat_schedule={
            name: {
                "task": f"forkyard.{name}",
                "schedule": config.reap_seconds,
                "options": {"expires": config.reap_seconds * 2},
            }
            for name in ("reap", "refill", "hibernate", "lms")
        },
    )
    return app
