"""What a grant's owner may do in a seat's sandboxes. `forkyard.classes` manages the seats."""

from forkyard.graph.statement import Row, Statement
from forkyard.storage.store import Store

_FIND = Statement(
    "seats.role",
    """
    MATCH (named:Seat {id: $id}) WITH coalesce(named.merged_into, named.id) AS id
    MATCH (s:Seat {id: id}) WITH s
    MATCH (c:Class {id: s.classroom})
    OPTIONAL MATCH (h:Holder {seat: s.id})
    WITH c, collect(h) AS holders
    WITH c, holders, timestamp() AS now
    WITH c, [h IN holders WHERE h.owner = $owner AND coalesce(h.until > now, true) | h.role] AS own
    RETURN list.sort(own)[0] AS role, c.paused AS paused, c.orders AS orders
    """,
)


def find(store: Store, seat_id: str, owner: str) -> Row | None:
    """The owner's `role`, if any, with the class's `paused` and `orders`. None if either is gone.

    Someone who both holds and watches the seat is a learner.
    """
    return store.registry.read(_FIND, id=seat_id, owner=owner).first
