"""From an incident to a decision."""

from forkyard.kit import Preset, Run, procedure

from ..models.depots import Outcome, Plan, WhichDepot
from ..queries.depots import TAKE_OVER
from ..tools.depots import close_depot, supply, try_take_over


@procedure("Lose a depot", [Preset("north", "Close the North depot", {"depot": "North"})])
def outage(run: Run, asked: WhichDepot) -> Outcome:
    """Close a depot, try each open one in its place on a fork, and propose those that help."""
    run.call(close_depot, asked)
    before = run.call(supply)
    closed = [each.id for each in before.data.depots if not each.open]
    plans = [Plan(depot=each.id, closed=closed) for each in before.data.depots if each.open]
    tried = run.what_ifs(try_take_over, plans, title=lambda plan: f"{plan.depot} takes over")
    ranked = sorted(zip(plans, tried, strict=True), key=lambda pair: pair[1].data.short)
    helping = [(plan, done) for plan, done in ranked if done.data.short < before.data.short]
    decisions = [
        run.propose(
            TAKE_OVER, plan, title=f"{plan.depot} takes over", summary=done.summary, evidence=done
        )
        for plan, done in helping
    ]
    after = helping[0][1] if helping else before
    return Outcome(
        summary=f"{before.summary} The best plan leaves {after.data.short}.",
        short_before=before.data.short,
        short_after=after.data.short,
        decision_id=decisions[0] if decisions else None,
        sources={"short_before": before.number, "short_after": after.number},
    )
