"""Does the workers' tasks at once in the calling process, for `scenario check` and for tests."""

from forkyard.core.services import Services
from forkyard.runs.worker import run_what_if
from workers.wiring import run_next_job, run_next_run


class InlineDispatcher:
    services: Services
    """Set after the services that hold this dispatcher have been made."""

    def send_run(self) -> None:
        run_next_run(self.services)

    def send_what_if(self, run_id: str, step: int) -> None:
        run_what_if(self.services, run_id, step)

    def send_job(self) -> None:
        run_next_job(self.services)

    def send_refill(self) -> None:
        """There is no pool."""

    def send_load_test(self) -> None:
        """None is run."""

    def waiting(self, queue: str) -> int:
        return 0
