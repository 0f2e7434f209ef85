"""From a failure, through its harm, to a repair that waits for a person."""

from forkyard.kit import Run, procedure
from forkyard.kit.wording import counted
from scenarios.network.analysis.network import link_title
from scenarios.network.analysis.routing import severity
from scenarios.network.models import requests
from scenarios.network.models.answers import Outcome, Plan
from scenarios.network.queries.writes import REPAIR
from scenarios.network.tools.changes import fail_edge, fail_node
from scenarios.network.tools.measures import cut_off, demand_served, max_flow, shortest_path
from scenarios.network.tools.repairs import find_repairs, most_critical, try_repair


@procedure("Fail a link or a node", requests.PRESETS)
def failure(run: Run, asked: requests.Incident) -> Outcome:
    """Fail an element, by default the most critical. Measure the harm, and test repairs."""
    names = shown = [name for name in (asked.node, asked.start, asked.end) if name]
    if not names:
        worst = run.call(most_critical, requests.WhichElement(element=asked.element)).data.ranking[
            0
        ]
        # By key, since a query may have given two nodes one id.
        names, shown = [f"#{key}" for key in worst.keys], worst.nodes
    if len(names) == 1:
        failed = run.call(fail_node, requests.WhichNode(node=names[0]))
    else:
        failed = run.call(fail_edge, requests.WhichEdges(start=names[0], end=names[1]))
        if len(set(failed.data.lit.nodes)) == 2:
            ends = requests.Pair(start=names[0], end=names[1])
            run.call(shortest_path, ends, title="Find the way round")
            run.call(max_flow, ends, title="Find what can still flow across")
    outcome = review.function(run, requests.Review())
    return outcome.model_copy(
        update={"failed": shown, "summary": f"{failed.summary} {outcome.summary}"}
    )


@procedure("Review the network")
def review(run: Run, asked: requests.Review) -> Outcome:
    """Measure the harm as things stand, and test your own repair beside the suggested ones."""
    parts, served = run.call(cut_off), run.call(demand_served)
    own = [requests.Repair(edges=asked.edges)] if asked.edges else []
    repairs = own + [each for each in run.call(find_repairs).data.repairs if each not in own]
    trials = run.what_ifs(try_repair, repairs, title=_title) if repairs else []
    plans = [
        Plan(
            **dict(trial.data),
            step=trial.number,
            own=repair in own,
            decision_id=run.propose(
                REPAIR,
                trial.data.addition,
                title=f"Add {trial.data.addition.title}",
                summary=trial.summary,
                evidence=trial,
            ),
        )
        for repair, trial in sorted(
            zip(repairs, trials, strict=True), key=lambda e: severity(e[1].data)
        )
    ]
    helps = bool(plans) and severity(plans[0]) < severity(served.data)
    verdict = (
        f"Best of {counted(len(plans), 'repair')}: add {plans[0].addition.title}."
        if helps
        else "No repair that was found would help."
    )
    return Outcome(
        summary=f"{served.summary} {verdict}",
        failed=[],
        cut_off=parts.data.cut_off,
        served=served.data.served,
        unserved=served.data.unserved,
        extra_cost=served.data.extra_cost,
        plans=plans,
        decision_id=plans[0].decision_id if helps else None,
        sources={"cut_off": parts.number}
        | dict.fromkeys(("served", "unserved", "extra_cost"), served.number),
    )


def _title(repair: requests.Repair) -> str:
    return f"Test: add {link_title(repair.edges[0].start, repair.edges[0].end)}"
