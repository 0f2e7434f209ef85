"""Compares the write that a what-if tried with the one that its approval logged."""


def rehearsed_and_committed(box, run):
    """Approve the best plan. Return the writes that its fork ran, and the one that was logged."""
    best = run["result"]["plans"][0]
    (step,) = (each for each in run["steps"] if each["number"] == best["step"])
    scenario = box.caller.services.scenario_of(box.enter())
    writes = {each.rehearsal.cypher: (each.name, each.version) for each in scenario.writes}
    rehearsed = [writes[q["cypher"]] for q in step["answer"]["queries"] if q["cypher"] in writes]
    box.approve(best["decision_id"])
    logged = box.events()[-1]
    return rehearsed, (logged.statement, logged.version)
