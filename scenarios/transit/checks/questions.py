"""What `eval` asks about the subway. The questions are model-written."""

from typing import TYPE_CHECKING

from forkyard.kit import Question, Source

if TYPE_CHECKING:
    from scenarios.transit.oracle import TransitOracle

_L = {"routes": ["L"], "from": "Bedford Av", "to": "8 Av"}
_G = {"routes": ["G"], "from": "Greenpoint Av", "to": "Court Sq"}
_TUNNEL = {"routes": ["A", "C"], "from": "High St", "to": "Fulton St"}
_L_CLOSED = [("close_stretch", _L)]


def _trains_from(oracle: "TransitOracle", name: str) -> int:
    network = oracle.dataset.network
    (station,) = (each.id for each in network.stations if each.name == name)
    return sum(segment.trains for segment in network.segments if segment.start == station)


QUESTIONS: "list[Question[TransitOracle]]" = [
    Question(
        "stations",
        "How many stations does the network have?",
        lambda oracle: len(oracle.dataset.network.stations),
        Source("network", {}, "summary"),
    ),
    Question(
        "departures",
        "How many trains an hour leave Astor Pl, counting both directions?",
        lambda oracle: _trains_from(oracle, "Astor Pl"),
        Source("departures", {"station": "Astor Pl"}, "summary"),
    ),
    Question(
        "riders",
        "How many riders an hour does the whole network carry?",
        lambda oracle: sum(flow.riders for flow in oracle.dataset.demand.flows),
        Source("network", {}, "data.riders"),
    ),
    Question(
        "displaced",
        "With what is closed now, how many riders an hour lose their usual trip?",
        lambda oracle: oracle.closing(_L).hit()["displaced_riders"],
        Source("who_is_hit", {}, "data.displaced_riders"),
        _L_CLOSED,
    ),
    Question(
        "boarding",
        "Of the riders an hour whom the closure displaces, how many board at a closed station?",
        lambda oracle: oracle.closing(_L).hit()["boarding_at_closed"],
        Source("who_is_hit", {}, "data.boarding_at_closed"),
        _L_CLOSED,
    ),
    Question(
        "stranded",
        "How many riders an hour have no path at all, as things stand?",
        lambda oracle: oracle.closing(_L).detours()["stranded_riders"],
        Source("where_they_go", {}, "data.stranded_riders"),
        _L_CLOSED,
    ),
    Question(
        "max-flow",
        "How many of the displaced riders an hour can spare capacity move, both ways together?",
        lambda oracle: oracle.closing(_L).capacity()["max_flow"],
        Source("what_it_carries", {}, "data.max_flow"),
        _L_CLOSED,
    ),
    Question(
        "flooded-tube",
        "Water has got into the G's tunnel, and nothing runs between Greenpoint Av and Court Sq. "
        "Get me some plans. How many riders an hour are displaced?",
        lambda oracle: oracle.closing(_G).hit()["displaced_riders"],
        Source("run_closure", _G, "result.displaced_riders"),
    ),
    Question(
        "track-fire",
        "A track fire has stopped the A and the C between High St and Fulton St. Get me some "
        "plans. Before any of them, how many rider-minutes an hour do the detours add?",
        lambda oracle: oracle.closing(_TUNNEL).detours()["added_rider_minutes"],
        Source("run_closure", _TUNNEL, "result.added_rider_minutes"),
    ),
    Question("fares", "How many dollars in fares were paid at Bedford Av yesterday?"),
    Question("train-age", "How many years old is the oldest train on the L?"),
]
