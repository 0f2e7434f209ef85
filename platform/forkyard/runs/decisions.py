"""Decisions: a run proposes a write, and only a person commits it."""

from typing import Any, Literal

from pydantic import BaseModel

from forkyard.core.services import Services
from forkyard.errors import BadInput, Conflict, NotFound, SandboxMoved
from forkyard.graph.statement import Row, Statement
from forkyard.kit.models import dump, parse
from forkyard.kit.scenario import Scenario
from forkyard.runs.journal import StoredRun
from forkyard.runs.lease import Abandoned
from forkyard.runs.records import Decision, Receipt, clipped
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.packing import pack, unpack
from forkyard.storage.store import Store, is_id, moment, new_id
from forkyard.worlds import log

_DONE: dict[str, Literal["approved", "rejected"]] = {
    "approving": "approved",
    "rejecting": "rejected",
}
_UNDECIDED = ("proposed", *_DONE)

_PROPOSE = Statement(
    "decisions.propose",
    """
    MATCH (r:Run {id: $new.run})
    WITH r WHERE r.state = 'running'
    CREATE (d:Decision {state: 'proposed', created_at: timestamp()})
    SET d += $new
    RETURN d.id
    """,
)
# A decision counts only once its run has finished: a cancelled run's are never offered.
_OF_SANDBOX = Statement(
    "decisions.of_sandbox",
    """
    MATCH (d:Decision {sandbox: $sandbox})
    MATCH (r:Run {id: d.run})
    WITH d, r WHERE r.state = 'finished'
    RETURN properties(d) AS decision
    ORDER BY r.created_at DESC, d.created_at, d.id SKIP $skip LIMIT $limit
    """,
)
_FIND = Statement(
    "decisions.find",
    """
    MATCH (d:Decision {sandbox: $sandbox, id: $id})
    MATCH (r:Run {id: d.run})
    WITH d, r WHERE r.state = 'finished'
    RETURN properties(d) AS decision
    """,
)
_OF_RUN = Statement(
    "decisions.of_run",
    "MATCH (d:Decision {run: $run}) RETURN properties(d) AS decision ORDER BY d.created_at, d.id",
)
_REQUEST = Statement(
    "decisions.request", "MATCH (d:Decision {run: $run, id: $id}) SET d.requested = true"
)
_REQUESTED = Statement(
    "decisions.requested",
    """
    MATCH (d:Decision {sandbox: $sandbox}) WITH d WHERE d.requested AND d.receipt IS NULL
    RETURN properties(d) AS decision ORDER BY d.created_at DESC, d.id
    """,
)
_MOVE = Statement(
    "decisions.move",
    """
    MATCH (d:Decision {run: $run, id: $id})
    FOREACH (_ IN CASE WHEN d.state IN $expected THEN [1] ELSE [] END |
      SET d.state = $state, d.receipt = $receipt)
    RETURN properties(d) AS decision
    """,
)


def propose(
    store: Store, run: StoredRun, write: log.Write[Any], parameters: BaseModel, **about: Any
) -> str:
    decision_id = new_id()
    new = {
        "id": decision_id,
        "run": run.id,
        "sandbox": run.sandbox,
        "write": write.name,
        "version": write.version,
        "parameters": pack(dump(parameters)),
        **{name: clipped(each) if isinstance(each, str) else each for name, each in about.items()},
    }
    if not store.journal.write(_PROPOSE, new=new).rows:
        raise Abandoned
    return decision_id


def of_sandbox(services: Services, sandbox: Sandbox, skip: int, limit: int) -> list[Decision]:
    found = services.store.journal.read(_OF_SANDBOX, sandbox=sandbox.id, skip=skip, limit=limit)
    return _records(services, sandbox, [row["decision"] for row in found.rows])


def queue(services: Services, sandbox: Sandbox) -> list[Decision]:
    """The open decisions that an agent has asked a person to approve."""
    found = services.store.journal.read(_REQUESTED, sandbox=sandbox.id)
    asked = _records(services, sandbox, [row["decision"] for row in found.rows])
    return [each for each in asked if each.state == "proposed"]


def request(services: Services, sandbox: Sandbox, decision_id: str) -> Decision:
    """Add an open decision to the approval queue. Nothing is committed."""
    (decision,) = _records(services, sandbox, [_find(services.store, sandbox, decision_id)])
    if decision.state != "proposed":
        return decision
    services.store.journal.write(_REQUEST, run=decision.run_id, id=decision_id)
    return decision.model_copy(update={"requested": True})


def _records(services: Services, sandbox: Sandbox, found: list[Row]) -> list[Decision]:
    revision = sandbox.revision()
    stored = [_with_recovered_receipt(services.store, sandbox, each) for each in found]
    return [
        record(each, _revision_to_judge_by(services.scenario_of(sandbox), sandbox, each, revision))
        for each in stored
    ]


def _revision_to_judge_by(scenario: Scenario, sandbox: Sandbox, stored: Row, revision: int) -> int:
    """The sandbox's revision, or the decision's own while its write's narrower guard holds."""
    holds = _guard(scenario, sandbox, stored) if stored["state"] in _UNDECIDED else None
    if holds and sandbox.graph.read(holds, **unpack(stored["parameters"])).rows:
        return int(stored["revision"])
    return revision


def _guard(scenario: Scenario, sandbox: Sandbox, stored: Row) -> Statement | None:
    """The write's narrower guard. It ends at a reset or a rewind, when ids may be reused."""
    if stored["revision"] < sandbox.base or stored.get("imported"):
        return None
    return scenario.write(stored["write"], stored["version"]).holds


def of_run(store: Store, run_id: str) -> list[Row]:
    """The run's decisions, as stored."""
    return [row["decision"] for row in store.journal.read(_OF_RUN, run=run_id).rows]


def approve(services: Services, sandbox: Sandbox, decision_id: str, actor: str) -> Receipt:
    """Commit the decision's write. However often it is called, there is one event and receipt."""
    stored = _find(services.store, sandbox, decision_id)
    return _receipt(_decide(services, sandbox, stored, "approving", actor), "approved")


def reject(
    services: Services,
    sandbox: Sandbox,
    decision_id: str,
    actor: str,
    reason: str | None,
) -> Receipt:
    store, scenario = services.store, services.scenario_of(sandbox)
    stored = _find(store, sandbox, decision_id)
    if scenario.write(stored["write"], stored["version"]).if_rejected:
        if stored["state"] in _UNDECIDED and not (reason or "").strip():
            raise BadInput("reason: say why. It is remembered.", code="reason_needed")
        stored = _decide(services, sandbox, stored, "rejecting", actor, reason=reason)
    elif stored["state"] == "proposed":
        revision = sandbox.revision()
        if _revision_to_judge_by(scenario, sandbox, stored, revision) != stored["revision"]:
            raise SandboxMoved("The sandbox has changed since this was proposed.")
        receipt = Receipt(
            decision_id=decision_id,
            sandbox_id=sandbox.id,
            outcome="rejected",
            title=stored["title"],
            decided_at=moment(store.server.now()),
            decided_by=actor,
            revision=revision,
            reason=reason,
        )
        stored = _change_state(store, stored, ["proposed"], "rejected", receipt)
    return _receipt(stored, "rejected")


def _decide(
    services: Services,
    sandbox: Sandbox,
    stored: Row,
    doing: str,
    actor: str,
    **said: Any,
) -> Row:
    store = services.store
    # The journal and the sandbox are two graphs. `doing` keeps the other verdict out meanwhile,
    # and after a crash the event is found by its key, and the receipt made from it.
    stored = _change_state(store, stored, ["proposed"], doing)
    if stored["state"] != doing:
        return stored
    try:
        receipt = _commit(services, sandbox, stored, actor, said)
    except log.Frozen:
        raise
    except (Conflict, BadInput):
        _change_state(store, stored, [doing], "proposed")
        raise
    return _change_state(store, stored, ["proposed", doing], _DONE[doing], receipt)


def _commit(services: Services, sandbox: Sandbox, stored: Row, actor: str, said: Row) -> Receipt:
    scenario = services.scenario_of(sandbox)
    if stored.get("imported"):
        raise SandboxMoved("This plan came in a bundle, and wasn't verified here. Run it again.")
    write = scenario.write(stored["write"], stored["version"])
    if stored["state"] == "rejecting" and write.if_rejected:
        write = write.if_rejected
    guarded = _guard(scenario, sandbox, stored) is not None
    event = log.append(
        sandbox.graph,
        write,
        parse(write.parameters, unpack(stored["parameters"]) | said),
        idempotency=_idempotency_key(stored),
        actor=actor,
        config=services.store.config,
        after=None if guarded else stored["revision"] - sandbox.base,
    ).event
    if event is None and guarded:
        raise SandboxMoved("What this was about has changed since it was proposed.")
    if event is None:
        raise Conflict("This plan would change nothing: it is already in place.", code="no_effect")
    return _receipt_for(sandbox, stored, event)


def _with_recovered_receipt(store: Store, sandbox: Sandbox, stored: Row) -> Row:
    """Finish a decision whose process crashed after it logged the event."""
    if (doing := stored["state"]) in _DONE and (
        event := log.find(sandbox.graph, _idempotency_key(stored))
    ):
        receipt = _receipt_for(sandbox, stored, event)
        return _change_state(store, stored, [doing], _DONE[doing], receipt)
    return stored


def _idempotency_key(stored: Row) -> IdempotencyKey:
    return IdempotencyKey.of(stored["id"], space="decision")


def _receipt_for(sandbox: Sandbox, stored: Row, event: log.Event) -> Receipt:
    return Receipt(
        decision_id=stored["id"],
        sandbox_id=sandbox.id,
        outcome=_DONE[stored["state"]],
        title=stored["title"],
        decided_at=moment(event.at),
        decided_by=event.actor,
        revision=sandbox.base + event.seq,
        event=event.seq,
        result=event.result,
        reason=event.parameters["reason"] if stored["state"] == "rejecting" else None,
    )


def _find(store: Store, sandbox: Sandbox, decision_id: str) -> Row:
    row = is_id(decision_id) and store.journal.read(_FIND, id=decision_id, sandbox=sandbox.id).first
    if not row:
        raise NotFound("There is no such decision in this sandbox.")
    return dict(row["decision"])


def _change_state(
    store: Store, stored: Row, expected: list[str], state: str, receipt: Receipt | None = None
) -> Row:
    packed = pack(dump(receipt)) if receipt else None
    moved = store.journal.write(
        _MOVE, run=stored["run"], id=stored["id"], expected=expected, state=state, receipt=packed
    ).first
    if moved is None:
        raise NotFound("There is no such decision in this sandbox.")
    return dict(moved["decision"])


def _receipt(stored: Row, wanted: str) -> Receipt:
    if stored["state"] != wanted:
        done = _DONE.get(stored["state"], stored["state"])
        raise Conflict(f"This decision has already been {done}.", code="already_decided")
    return _stored_receipt(stored)


def _stored_receipt(stored: Row) -> Receipt:
    here = {"sandbox_id": stored["sandbox"], "imported": stored.get("imported", False)}
    return Receipt.model_validate(unpack(stored["receipt"]) | here)


def record(stored: Row, revision: int) -> Decision:
    """The decision, as it stands at the sandbox's present revision."""
    state = stored["state"]
    if state in _UNDECIDED:
        state = "proposed" if stored["revision"] == revision else "stale"
    receipt = _stored_receipt(stored) if "receipt" in stored else None
    return Decision.model_validate(
        stored | {"run_id": stored["run"], "state": state, "receipt": receipt}
    )
