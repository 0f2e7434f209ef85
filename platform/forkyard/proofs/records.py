"""Proofs, as callers see them."""

from pydantic import Field

from forkyard.jobs.job_queue import JobRecord
from forkyard.kit.models import Data
from forkyard.kit.oracle import Assumption, Certificate, Compared


class StatementUse(Data):
    name: str
    times: int
    rows: int
    engine_ms: float


class Proof(Data):
    agrees: bool
    figures: list[Compared]
    certificates: list[Certificate]
    assumptions: list[Assumption]
    statements: list[StatementUse] = Field(description="Those that the run used.")
    oracle_ms: int


class ProofRecord(Data):
    job: JobRecord | None = Field(description="Null until a proof is asked for, and an hour after.")
    proof: Proof | None
