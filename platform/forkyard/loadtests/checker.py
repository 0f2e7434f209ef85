"""Reads every tenant's log and world, and compares them with what was sent."""

from collections import Counter
from dataclasses import dataclass, field

from forkyard.loadtests.tenant_group import Tenant, TenantGroup
from forkyard.worlds import log

FINDINGS_KEPT = 10


@dataclass
class Verdict:
    leaks: int = 0
    lost_writes: int = 0
    doubled_writes: int = 0
    writes_checked: int = 0
    findings: list[str] = field(default_factory=list)

    def leak(self, finding: str) -> None:
        self.leaks += 1
        self.note(finding)

    def note(self, finding: str) -> None:
        if len(self.findings) < FINDINGS_KEPT:
            self.findings.append(finding)


def check(group: TenantGroup, verdict: Verdict) -> None:
    """Add what is found to the verdict. Nothing may be written meanwhile."""
    senders = {
        trace: tenant
        for tenant in group.tenants
        for sent in tenant.writes
        for trace in (sent.key, sent.marker)
        if trace
    }
    for tenant in group.tenants:
        if tenant.sandbox:
            graph = group.graph_of(tenant)
            in_log = Counter(log.keys(graph))
            in_world = Counter(row["marker"] for row in graph.read(group.workload.markers).rows)
            for trace in in_log.keys() | in_world.keys():
                if (sender := senders.get(trace, tenant)) is not tenant:
                    verdict.leak(
                        f"Tenant {tenant.number} holds {trace}, of tenant {sender.number}."
                    )
            _check_own(tenant, in_log, in_world, verdict)


def _check_own(
    tenant: Tenant, in_log: Counter[str], in_world: Counter[str], verdict: Verdict
) -> None:
    for sent in tenant.writes:
        counts = [in_log[sent.key], *([in_world[sent.marker]] if sent.marker else [])]
        verdict.writes_checked += sent.acknowledged
        if max(counts) > 1:
            verdict.doubled_writes += 1
            verdict.note(f"Tenant {tenant.number} has the write {sent.key} {max(counts)} times.")
        elif sent.acknowledged and not min(counts):
            verdict.lost_writes += 1
            verdict.note(f"Tenant {tenant.number} lacks the acknowledged write {sent.key}.")
