"""Starting, cancelling and comparing load tests. The caller checks that an admin is asking."""

from forkyard.access import controls
from forkyard.core.services import Services
from forkyard.errors import BadInput
from forkyard.kit.tables.writing import Value, write_csv
from forkyard.loadtests import reports
from forkyard.loadtests.records import (
    Latency,
    LoadComparison,
    LoadFigure,
    LoadPlan,
    LoadReport,
    Outcome,
    Tick,
)
from forkyard.loadtests.tenant_group import delete_tenants
from forkyard.runs.records import UNENDED
from forkyard.storage.notifications import load_test_group


def start(services: Services, plan: LoadPlan, key: str | None = None) -> LoadReport:
    able = [each.id for each in services.catalog if each.workload]
    scenario = services.catalog[plan.scenario].id if plan.scenario else next(iter(able), None)
    if scenario is None or scenario not in able:
        raise BadInput(f"{scenario or 'Each scenario here'} lacks a workload for load tests.")
    controls.read(services.store).require_open()
    test_id = reports.create(services.store, plan.filled(scenario), key)
    services.dispatcher.send_load_test()
    return reports.report(services.store, test_id)


def cancel(services: Services, test_id: str) -> LoadReport:
    """Cancel a test. One that has ended is left as it is."""
    test = reports.report(services.store, test_id)
    reports.end(services.store, test.id, "cancelled", "It was cancelled.")
    services.notify(load_test_group(test_id))
    return reports.report(services.store, test_id)


def clean_up(services: Services) -> None:
    """For the reaper: clean up after a lost worker, and send a lost message again."""
    for test, abandoned in reports.not_cleaned_up(services.store):
        if test.state == "queued" and not services.dispatcher.waiting("load_tests"):
            services.dispatcher.send_load_test()
        elif abandoned and test.state not in UNENDED:
            delete_tenants(services, test.id)
            reports.mark_cleaned(services.store, test.id)
            services.notify(load_test_group(test.id))


def compare(first: LoadReport, second: LoadReport) -> LoadComparison:
    before, after = figures_of(first), figures_of(second)
    figures = [
        LoadFigure(
            name=name,
            first=before.get(name),
            second=after.get(name),
            ratio=round(after[name] / before[name], 3)
            if before.get(name) and name in after
            else None,
        )
        for name in Outcome.model_fields
        if name in before or name in after
    ]
    return LoadComparison(first=first, second=second, figures=figures)


def figures_of(outcome: Outcome) -> dict[str, float]:
    values = {name: getattr(outcome, name) for name in Outcome.model_fields}
    return {name: value for name, value in values.items() if type(value) in (int, float)}


def as_csv(report: LoadReport) -> bytes:
    """One table: a row for each second, and a last one for the whole test."""
    rows: list[dict[str, Value]] = [
        tick.model_dump(exclude={"number", "latency"}) | dict(tick.latency or {})
        for tick in report.ticks
    ]
    rows.append({"phase": f"whole test, {report.state}", **figures_of(report)})
    usual = [name for name in Tick.model_fields if name not in ("number", "latency")]
    columns = list(dict.fromkeys([*usual, *Latency.model_fields, *rows[-1]]))
    return write_csv([columns, *([row.get(name) for name in columns] for row in rows)])
