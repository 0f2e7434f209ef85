"""The certificates, assumptions and studies of the proof page."""

from collections.abc import Iterator, Mapping
from typing import Any

from forkyard import kit
from forkyard.kit import Assumption, Certificate, Reader, Study
from forkyard.kit.wording import counted
from scenarios.rescue.checks.trials import triage_and_bases
from scenarios.rescue.models.wording import NOTICE, POLICY_NAMES
from scenarios.rescue.models.world import AMBER_MINUTES, LEASE_MINUTES, RED_MINUTES
from scenarios.rescue.oracle.judge import MEASURES, POLICIES, benchmark
from scenarios.rescue.queries.fragments import METRES_A_MINUTE

STUDIED_DAYS = 20


def certificates(run: Mapping[str, Any]) -> Iterator[Certificate]:
    for step in run["steps"]:
        data, where = step["answer"]["data"], f"Step {step['number']}"
        if step["tool"] == "storm" and not data["worksites_changed"]:
            yield Certificate(
                claim=f"{where}: the storm changed no worksite",
                outcome="certified",
                detail=f"Each was read before and after {counted(data['writes'], 'write')}.",
            )
        elif step["tool"] == "compare_policies" and data["policies"]:
            ours = data["policies"][-1]
            if ours["kept"] and not ours["stale_took_control"]:
                yield Certificate(
                    claim=f"{where}: the report is kept, and no stale team takes control",
                    outcome="certified",
                    detail="Both were read back from the fork that ran the real statement.",
                )


def assumptions(_: kit.Dataset) -> list[Assumption]:
    stated = {
        "Data": f"{NOTICE} Only the buildings and streets are real.",
        "Silence": f"A team is amber after {AMBER_MINUTES} minutes unheard, and red after "
        f"{RED_MINUTES}. One whose radio works is heard at every minute.",
        "Leases": f"By default, one lasts {LEASE_MINUTES} minutes of the exercise clock.",
        "Travel": f"{METRES_A_MINUTE} metres a minute along the streets. All are open, both ways.",
        "Writes": "The oracle takes from the run what was sent, and works out every answer itself.",
    }
    return [Assumption(name=name, value=value) for name, value in stated.items()]


def studies(template: Reader) -> Iterator[Study]:
    reports, faults = benchmark(*triage_and_bases(template), map(str, range(STUDIED_DAYS)))
    yield Study(
        title="Three write policies on the same days",
        method=f"{STUDIED_DAYS} seeded days of failing radios, late syncs and resends, with "
        f"{reports:,} reports, through the reference model of each policy. A judge that knows "
        "who was in charge counts the faults.",
        columns=["Fault", *(POLICY_NAMES[policy] for policy in POLICIES)],
        rows=[[each, *(faults[policy][each] for policy in POLICIES)] for each in MEASURES],
    )
