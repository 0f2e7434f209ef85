"""What a what-if worker does: test one plan on a fork of its own."""

from forkyard.kit.calls import Caller, call_tool
from forkyard.kit.models import parse
from forkyard.runs import endings, journal, steps
from forkyard.runs.lease import Abandoned, leased
from forkyard.runs.yard import Yard
from forkyard.sandbox.idempotency import Once


def try_what_if(yard: Yard, run_id: str, number: int) -> None:
    store = yard.store
    step, run = steps.claim(store, run_id, number), journal.find(store, run_id)
    if step is None or run is None:
        return
    yard.dispatcher.announce(run_id)
    try:
        with leased(lambda: steps.renew(store, run_id, number)) as checkpoint:
            sandbox = endings.sandbox_of(yard, run)
            scenario = yard.catalog[sandbox.template.scenario]
            tool = scenario.tool(step.tool)
            arguments = parse(tool.arguments, step.arguments)
            caller = Caller(f"run:{run_id}", Once.of(None), run_id, checkpoint)
            answer = call_tool(store, scenario, sandbox, tool, arguments, caller)
            steps.finish(store, run_id, number, answer)
    except Abandoned:
        return
    except Exception as error:  # noqa: BLE001 - whatever went wrong, the step must end
        if endings.was_replaced(error):
            journal.end(store, run_id, "cancelled", endings.REPLACED)
        else:
            steps.fail(store, run_id, number, endings.explain(error, run_id))
    yard.dispatcher.announce(run_id)
