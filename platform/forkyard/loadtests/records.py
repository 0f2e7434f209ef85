"""What a load test is asked for, and what it reports."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from forkyard.kit.models import Arguments, Data, Text
from forkyard.runs.records import RunState

Profile = Literal["graph", "http", "burst", "noisy"]
Kind = Literal["read", "write", "open"]

MAX_TENANTS = 1000
MAX_CLIENTS = 500
MAX_SECONDS = 600
MAX_RATE = 100_000
MAX_SOCKETS = 5000
USUAL_TENANTS = 6
BURST_TENANTS = 100
HTTP_SOCKETS = 500


class LoadPlan(Arguments):
    # It is both sent and reported, and must have one schema.
    model_config = {"json_schema_serialization_defaults_required": False}

    profile: Profile = "graph"
    tenants: Annotated[int, Field(ge=2, le=MAX_TENANTS)] | None = Field(
        None, description=f"{USUAL_TENANTS} by default; {BURST_TENANTS} for `burst`."
    )
    readers: int = Field(48, ge=0, le=MAX_CLIENTS)
    writers: int = Field(6, ge=0, le=MAX_CLIENTS)
    seconds: int = Field(10, ge=1, le=MAX_SECONDS, description="Of each measured phase.")
    rate: Annotated[int, Field(ge=1, le=MAX_RATE)] | None = Field(
        None, description="Requests a second. By default, the test finds the most that it can do."
    )
    sockets: Annotated[int, Field(ge=0, le=MAX_SOCKETS)] | None = Field(
        None, description=f"Idle sockets kept open: {HTTP_SOCKETS} for `http`, else none."
    )
    scenario: Text | None = Field(None, description="The first that has a workload, by default.")

    @model_validator(mode="after")
    def _has_clients(self) -> Self:
        if not self.readers + self.writers:
            raise ValueError("A load test needs at least one reader or writer")
        return self

    def filled(self, scenario: str) -> "LoadPlan":
        """The plan with every default filled in."""
        tenants = self.tenants or (BURST_TENANTS if self.profile == "burst" else USUAL_TENANTS)
        usual_sockets = HTTP_SOCKETS if self.profile == "http" else 0
        sockets = usual_sockets if self.sockets is None else self.sockets
        return self.model_copy(
            update={"tenants": tenants, "sockets": sockets, "scenario": scenario}
        )


class Latency(Data):
    p50_ms: float
    p95_ms: float
    p99_ms: float
    max_ms: float


class Phase(Data):
    name: str
    paced: bool = Field(
        description="Requests had set times, and latency counts from those. Otherwise each client "
        "waited for its last answer, which hides stalls: read only the rates."
    )
    seconds: float
    per_s: dict[Kind, float]
    errors: int
    latency: Latency | None
    by_kind: dict[Kind, Latency]


class Tick(Data):
    """About a second of a phase."""

    number: int
    second: float = Field(description="Since the first phase began.")
    phase: str
    reads_per_s: float
    writes_per_s: float
    opens_per_s: float
    errors: int
    latency: Latency | None


class Target(Data):
    name: str
    value: float
    goal: str
    met: bool


class Outcome(Data):
    """Each figure is null until the test has finished."""

    passed: bool | None = Field(None, description="No error, leak, lost write or doubled write.")
    reads_per_s: float | None = None
    writes_per_s: float | None = None
    baseline_per_s: float | None = Field(None, description="The ceiling, measured in this test.")
    share_of_baseline: float | None = None
    p50_ms: float | None = None
    p95_ms: float | None = None
    p99_ms: float | None = None
    quiet_p95_ms: float | None = Field(None, description="`noisy`: before the noise.")
    slowdown: float | None = Field(None, description="`noisy`: p95 over its quiet value.")
    heavy_calls: int | None = Field(None, description="`noisy`: what the noisy tenant got done.")
    errors: int | None = None
    leaks: int | None = None
    lost_writes: int | None = None
    doubled_writes: int | None = None
    writes_checked: int | None = None
    findings: list[str] = Field([], description="The errors by kind, and the first faults.")
    targets: list[Target] = []
    phases: list[Phase] = []
    machine: str | None = None


class LoadTest(Outcome):
    id: str
    state: RunState
    plan: LoadPlan
    doing: str | None = Field(description="While it runs.")
    reason: str | None = Field(description="Why it failed or was cancelled.")
    cleaned_up: bool
    created_at: datetime
    ended_at: datetime | None


class LoadReport(LoadTest):
    ticks: list[Tick]


class LoadFigure(Data):
    name: str
    first: float | None
    second: float | None
    ratio: float | None = Field(description="The second over the first.")


class LoadComparison(Data):
    first: LoadReport
    second: LoadReport
    figures: list[LoadFigure]
