"""Runs, and the decisions that they propose."""

from functools import partial

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.proofs.operations import get_proof, prove_run
from forkyard.proofs.records import ProofRecord
from forkyard.runs import operations as runs
from forkyard.runs.records import Receipt, RunRecord, Step
from forkyard.web.common.endpoint import Endpoint, reply, wants_brief_evidence, whole_number
from forkyard.web.common.openapi import IDEMPOTENT, PAGED, operation
from forkyard.web.common.schemas import DecisionPage, Reject, RunPage, StartRun

_EVIDENCE = OpenApiParameter(
    "evidence",
    str,
    enum=["whole", "brief"],
    description="`brief` leaves each query's `cypher` and `parameters` empty. A step has them.",
)


class Runs(Endpoint):
    @operation("list_runs", {200: RunPage}, parameters=PAGED)
    def get(self, request: Request, id: str) -> Response:
        """The sandbox's runs, without their steps."""
        return self.page(RunPage, partial(runs.list_runs, self.caller, id))

    @operation("start_run", {202: RunRecord}, body=StartRun, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Queue a run: with an empty body, the headline run. A visitor has one going at a time."""
        wanted = self.body(StartRun)
        run = runs.start_run(
            self.caller,
            id,
            wanted.procedure,
            wanted.arguments,
            key=self.key,
            mode=wanted.mode or "scripted",
            question=wanted.question,
        )
        return reply(run, 202, f"/api/v1/runs/{run.id}")


class OneRun(Endpoint):
    @operation("get_run", {200: RunRecord}, parameters=[_EVIDENCE])
    def get(self, request: Request, id: str) -> Response:
        """The run, with its steps so far."""
        return reply(runs.get_run(self.caller, id, brief=wants_brief_evidence(request)))


class OneStep(Endpoint):
    @operation("get_step", {200: Step})
    def get(self, request: Request, id: str, number: str) -> Response:
        """One step, with all of its evidence."""
        return reply(runs.get_step(self.caller, id, whole_number(number, "number", 0, 0, 10**9)))


class Cancel(Endpoint):
    @operation("cancel_run", {200: RunRecord})
    def post(self, request: Request, id: str) -> Response:
        """Stop the run. What it has written stays. A run that has ended is left as it is."""
        return reply(runs.cancel_run(self.caller, id))


class RunProof(Endpoint):
    @operation("get_proof", {200: ProofRecord})
    def get(self, request: Request, id: str) -> Response:
        """The run's figures beside the oracle's, once they have been asked for and worked out."""
        return reply(get_proof(self.caller, id))

    @operation("prove_run", {202: ProofRecord})
    def post(self, request: Request, id: str) -> Response:
        """Have a worker recompute a finished run from the dataset and the sandbox's log."""
        return reply(prove_run(self.caller, id), 202, request.path)


class Decisions(Endpoint):
    @operation("list_decisions", {200: DecisionPage}, parameters=PAGED)
    def get(self, request: Request, id: str) -> Response:
        """What the sandbox's finished runs have proposed."""
        return self.page(DecisionPage, partial(runs.list_decisions, self.caller, id))


class Approve(Endpoint):
    @operation("approve_decision", {200: Receipt})
    def post(self, request: Request, id: str, decision: str) -> Response:
        """Commit the plan. A repeat gives the same receipt; 409 if the sandbox has moved."""
        return reply(runs.approve_decision(self.caller, id, decision))


class RejectDecision(Endpoint):
    @operation("reject_decision", {200: Receipt}, body=Reject)
    def post(self, request: Request, id: str, decision: str) -> Response:
        """Turn the plan down. A repeat gives the same receipt; 409 if the sandbox has moved."""
        return reply(runs.reject_decision(self.caller, id, decision, self.body(Reject).reason))
