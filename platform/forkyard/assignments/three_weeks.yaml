# An example course, written by a language model. It holds solutions, so keep it from learners.
format: 1
assignments:
  - title: "Week 1: a subway as a graph"
    scenario: transit
    instructions: |
      *Example course, written by a language model.*

      A station is a `(:Station {id, name})`. Each route between two stops is a
      `-[:RUNS {route, load, capacity}]->`, whose load and capacity are riders an hour.
      Open the console to try a query before you submit it.
    tasks:
      - kind: query
        title: One stop on
        variant: MATCH (s:Station)-[:RUNS]->(n) WITH s, count(DISTINCT n) AS next WHERE next >= 2 RETURN s.id AS id, s.name AS name
        brief: List the names of the stations that a train reaches next after {{name}}, whose id is `{{id}}`. Give each name once.
        hint: Follow one RUNS edge, and use DISTINCT.
        solution: "MATCH (:Station {id: $id})-[:RUNS]->(next) RETURN DISTINCT next.name"
        variations:
          - "MATCH (s:Station {id: $id})-[:RUNS]->(n) WITH s, n LIMIT 1 MATCH (s)-[r:RUNS]->(n) DELETE r"
      - kind: query
        title: The busiest hops
        variant: MATCH ()-[r:RUNS]->() WITH r.route AS route, count(r) AS hops WHERE hops >= 12 RETURN route
        brief: For the route `{{route}}`, give its three highest loads, highest first, with the name of the station that each leaves.
        hint: ORDER BY comes before LIMIT.
        ordered: true
        solution: "MATCH (a)-[r:RUNS {route: $route}]->() RETURN r.load AS load, a.name AS leaves ORDER BY load DESC LIMIT 3"
      - kind: answer
        title: Who is displaced
        variant: |
          MATCH (a)-[r:RUNS]->(b) WITH a, r, b ORDER BY r.load DESC LIMIT 60
          RETURN r.route AS route, a.id AS start, b.id AS finish, a.name AS start_name, b.name AS finish_name
        brief: Close the {{route}} from {{start_name}} to {{finish_name}}, and nothing else. How many riders an hour are displaced?
        hint: The step “Who is hit” says.
        figure: {tool: who_is_hit, field: displaced_riders}
        checks:
          - cypher: "MATCH ({id: $start})-[r:RUNS {route: $route}]->({id: $finish}) RETURN r.closed IS NOT NULL"
            reason: The {{route}} still runs from {{start_name}} to {{finish_name}}.
        steps:
          - tool: close_stretch
            arguments: {routes: ["{{route}}"], from: "{{start}}", to: "{{finish}}"}
      - {kind: exercise, exercise: weakest_link}
      - kind: written
        title: Busy, or fragile?
        brief: Why is the busiest hop seldom the one whose closure strands most riders? Cite a step of one of your runs.

  - title: "Week 2: how delay spreads"
    scenario: airline
    instructions: |
      *Example course, written by a language model.*

      A `(:Flight {id, tail, origin, destination, departs, delay})` hands its aircraft on by
      `-[:NEXT_LEG {slack}]->`. Slack is the delay, in minutes, that the turn absorbs.
    tasks:
      - kind: query
        title: The rest of the day
        variant: MATCH (f:Flight)-[:NEXT_LEG*3]->() RETURN f.id AS flight
        brief: Give the id of every later flight that the aircraft of `{{flight}}` makes.
        hint: A star makes a pattern of any length.
        solution: "MATCH (:Flight {id: $flight})-[:NEXT_LEG*]->(later) RETURN later.id"
      - kind: answer
        title: Knock-on delay
        variant: MATCH (f:Flight)-[turn:NEXT_LEG]->()-[:NEXT_LEG]->() WHERE turn.slack < 30 RETURN f.id AS flight
        brief: Hold {{flight}} for 90 minutes, and nothing else. How many minutes of knock-on delay follow?
        figure: {tool: blast_radius, field: knock_on_minutes}
        checks:
          - cypher: "MATCH (f:Flight {id: $flight}) RETURN f.delay"
            at_least: 90
            reason: Hold {{flight}} for 90 minutes first.
        steps:
          - tool: disrupt
            arguments: {kind: flight, target: "{{flight}}", minutes: 90}
      - {kind: exercise, exercise: contain_the_fog}

  - title: "Week 2: paths and cuts"
    scenario: network
    instructions: |
      *Example course, written by a language model.*

      Each node has an `id`. In a network with no direction, match edges without an arrow.
    tasks:
      - kind: query
        title: Two steps away
        variant: MATCH (n)--(m) WITH n, count(DISTINCT m) AS near WHERE near >= 3 RETURN n.id AS node
        brief: Give the id of each node that is one or two edges from `{{node}}`, whichever way the edges point. Leave out {{node}} itself.
        solution: "MATCH (a {id: $node})-[*1..2]-(b) WHERE b <> a RETURN DISTINCT b.id"
      - kind: state
        title: Room for more
        # No more can leave a node than its edges carry, so no variant is met at the start.
        variant: |
          MATCH (a)-[r]-() WITH a, sum(coalesce(r.capacity, 1)) AS most
          MATCH (a)-->(b) WHERE a <> b AND most > 0
          RETURN DISTINCT a.id AS start, b.id AS finish, 2 * most AS flow
        brief: Make the max flow from {{start}} to {{finish}} at least {{flow}}.
        hint: The min cut is what holds it back.
        checks:
          - figure: {tool: max_flow, arguments: {from: "{{start}}", to: "{{finish}}"}, field: max_flow}
            at_least: "{{flow}}"
            points: 10
            reason: Not enough can flow from {{start}} to {{finish}} yet.
        steps:
          - tool: set_capacity
            arguments: {from: "{{start}}", to: "{{finish}}", capacity: "{{flow}}"}
      - {kind: exercise, exercise: weakest_link}

  - title: "Week 3: who is in charge"
    scenario: rescue
    teams: true
    instructions: |
      *Example course, written by a language model. The rescue is an exercise.*

      Each of you takes a team's tablet, and one of you coordinates. Agree who does what.
    tasks:
      - {kind: exercise, exercise: lead_a_search}
      - {kind: exercise, exercise: hear_the_late_message}
      - kind: written
        title: Fence, and keep
        brief: A report arrives under a lease that has been replaced. Why is it kept, and why may it not change the worksite? Cite a step.

  - title: "Week 3: what memory is worth"
    scenario: precedent
    instructions: |
      *Example course, written by a language model.*

      A closed case is a `(:Resolved {id, cause, delay})`, where the delay is the one announced.
    tasks:
      - kind: answer
        title: The usual delay
        variant: MATCH (c:Resolved) RETURN DISTINCT c.cause AS cause
        brief: What is the mean announced delay of the resolved cases whose cause is “{{cause}}”, to the nearest minute?
        solution: "MATCH (c:Resolved {cause: $cause}) RETURN avg(c.delay)"
        tolerance: 0.5
      - {kind: exercise, exercise: leave_nobody_behind}
      - {kind: exercise, exercise: teach_the_desk}
