format: 1
assignments:
  - title: Réservoirs
    scenario: toy
    dataset: tanks
    due_at: 2031-01-10T17:00:00
    instructions: |
      First line.
      Second line.
    start:
      - statement: toy.pour
        version: 1
        parameters: {tank: north, litres: 7}
    tasks:
      - kind: query
        brief: Which tanks hold more than 15 litres? Répondez en Cypher, s'il vous plaît.
        solution: MATCH (t:Tank) WHERE t.litres > 15 RETURN t.id
      - kind: written
        brief: Why?
