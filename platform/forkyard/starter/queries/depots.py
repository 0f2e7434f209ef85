"""Once a Write has been used, don't edit it. Add another with the next `version`."""

from forkyard.kit import Example, Statement, Write

from ..models.depots import Plan, WhichDepot

LOAD_DEPOTS = Statement(
    "starter.load_depots",
    "UNWIND $rows AS row CREATE (:Depot {id: row[0], capacity: row[1], open: true})",
)
LOAD_SHOPS = Statement(
    "starter.load_shops",
    """
    UNWIND $rows AS row
    MATCH (d:Depot {id: row.depot})
    CREATE (d)-[:SUPPLIES]->(:Shop {id: row.id, pallets: row.pallets})
    """,
)
DEPOTS = Statement(
    "starter.depots",
    """
    MATCH (d:Depot)
    OPTIONAL MATCH (d)-[:SUPPLIES]->(s:Shop)
    WITH d, toInteger(sum(s.pallets)) AS ordered,
         CASE WHEN d.open THEN d.capacity ELSE 0 END AS sent
    RETURN d.id AS id, d.open AS open, d.capacity AS capacity, ordered,
           CASE WHEN ordered > sent THEN ordered - sent ELSE 0 END AS short
    ORDER BY id
    """,
)

CLOSE = Write(
    "starter.close",
    WhichDepot,
    """
    MATCH (d:Depot {id: $depot})
    WITH d WHERE d.open
    SET d.open = false
    RETURN {depot: d.id} AS result
    """,
    says=lambda asked, _: f"Closed {asked.depot}",
)
TAKE_OVER = Write(
    "starter.take_over",
    Plan,
    """
    MATCH (d:Depot {id: $depot})
    WITH seq, d WHERE d.open
    UNWIND $closed AS name
    MATCH (:Depot {id: name})-[old:SUPPLIES]->(s:Shop)
    DELETE old
    CREATE (d)-[:SUPPLIES]->(s)
    WITH seq, count(s) AS shops
    RETURN {shops: shops} AS result
    """,
    says=lambda plan, _: f"{plan.depot} took over from {', '.join(plan.closed)}",
    for_approval=True,
)

EXAMPLES = [Example("Who supplies whom", "MATCH path = (:Depot)-[:SUPPLIES]->(:Shop) RETURN path")]
