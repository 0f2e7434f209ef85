"""People's tables and GraphML, as datasets. All the data here is made up."""

import gzip
import io

import networkx as nx
import pytest
from openpyxl import Workbook

from forkyard.errors import BadInput
from scenarios.network.importer import limits, tables
from scenarios.network.importer.build import import_network
from scenarios.network.importer.options import Options
from scenarios.network.importer.previews import preview
from scenarios.network.schema.dataset import NetworkFile

EDGES = "source,target,capacity,cost\nA,B,10,1.5\nB,C,2.25,3\n"


@pytest.fixture
def build(save):
    class Built:
        def __init__(self, files, **options):
            made = import_network(save(**files), Options(**options), lambda *_: None)
            self.file = NetworkFile.model_validate_json(gzip.decompress(made.content))
            self.notes, self.figures = " ".join(note.text for note in made.notes), made.figures
            ids = [node.properties["id"] for node in self.file.nodes]
            self.nodes = dict(zip(ids, self.file.nodes, strict=True))
            self.edges = [(ids[e.start], ids[e.end], e.type, e.properties) for e in self.file.edges]
            self.demand = [(ids[a], ids[b], amount) for a, b, amount in self.file.demand]

    return Built


def workbook(*rows):
    book, content = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "edges",
    [
        EDGES,
        "From;To;Capacity;Cost\r\nA;B;10;1,5\r\nB;C;2,25;3\r\n".encode("utf-16"),
        "Example pipes\n\nsrc\tdst\tCAPACITY\tcost\nA\tB\t10\t1.5\n"
        "B\tC\t2.25\t3\nTotal\t\t12.25\t4.5\n",
        gzip.compress(EDGES.encode(), mtime=0),
        workbook(
            ["Source", "Target", "Capacity", "Cost"], ["A", "B", 10, 1.5], ["B", "C", 2.25, 3]
        ),
    ],
    ids=["plain", "german", "titled", "packed", "xlsx"],
)
def test_a_file_as_people_save_it_gives_the_same_network(build, edges):
    built = build({"edges": edges})
    assert built.edges == [
        ("A", "B", "LINK", {"cost": 1.5, "capacity": 10}),
        ("B", "C", "LINK", {"cost": 3, "capacity": 2.25}),
    ]
    assert (built.figures["nodes"], built.figures["edges"], built.file.directed) == (3, 2, False)


def test_every_other_column_is_kept_with_its_type(build):
    nodes = (
        "id,name,zip,people,height,port,country\n"
        "007,Alpha,01234,1200,-2.5,TRUE,NA\nNA,Beta,99999,,3,false,DE\n"
    )
    built = build({"edges": "from,to\n007,NA\n", "nodes": nodes})
    first, second = (
        {k: v for k, v in n.properties.items() if k not in "xy"} for n in built.file.nodes
    )
    assert first == {
        "id": "007",
        "name": "Alpha",
        "zip": "01234",
        "people": 1200,
        "height": -2.5,
        "port": True,
        "country": "NA",
    }
    assert (second["id"], "people" in second, type(second["height"])) == ("NA", False, float)
    assert type(first["people"]) is int


def test_neo4js_headers_give_labels_types_and_lists(build):
    built = build(
        {
            "nodes": "personId:ID(P),name,born:int,code:string,:LABEL\n"
            "p1,Ann,1970,12,Person;Actor\nm1,Film,1999,13,Movie\n",
            "edges": ":START_ID(P),roles:string[],:END_ID(P),:TYPE\np1,Lead;Voice,m1,ACTED_IN\n",
        },
        directed=True,
    )
    ann = built.nodes["p1"]
    assert ann.labels == ["Actor", "Person"]
    assert {
        "personId": "p1",
        "name": "Ann",
        "born": 1970,
        "code": "12",
    }.items() <= ann.properties.items()
    assert built.edges == [("p1", "m1", "ACTED_IN", {"roles": ["Lead", "Voice"]})]


def test_gephis_label_is_a_name_and_its_type_a_direction(build):
    built = build(
        {
            "nodes": "Id,Label\n1,Alpha\n2,Beta\n3,Gamma\n",
            "edges": "Source,Target,Type,Id,Weight\n1.0,2,Directed,0,2.0\n2,3,Undirected,1,1.0\n",
        }
    )
    assert (built.nodes["1"].labels, built.nodes["1"].properties["name"]) == (["Node"], "Alpha")
    assert built.file.directed
    assert [(a, b, kind, has["cost"]) for a, b, kind, has in built.edges] == [
        ("1", "2", "LINK", 2),
        ("2", "3", "LINK", 1),
        ("3", "2", "LINK", 1),
    ]
    assert "“Weight” is the cost" in built.notes


def test_graphml_keeps_parallel_edges_directions_and_types(build):
    graph, content = nx.MultiDiGraph(), io.BytesIO()
    graph.add_node("a", labels=":Plant:Hydro", x="-73.9", y="40.7", megawatts=40)
    graph.add_node("b", labels=":Town", x="-73.8", y="40.8")
    graph.add_edges_from([("a", "b", {"capacity": n, "label": "FEEDS"}) for n in (1.5, 2.5)])
    nx.write_graphml(graph, content)
    built = build({"edges": content.getvalue()})
    assert [(kind, has["capacity"]) for _, _, kind, has in built.edges] == [
        ("FEEDS", 1.5),
        ("FEEDS", 2.5),
    ]
    assert (built.file.directed, built.file.positions) == (True, "geographic")
    assert built.nodes["a"] == (
        ["Hydro", "Plant"],
        {"id": "a", "x": -73.9, "y": 40.7, "megawatts": 40},
    )


def test_what_is_odd_works_and_is_reported(build):
    built = build(
        {
            "nodes": "id,x,y\nA,0,0\nB,500,0\nA,9,9\n",
            "edges": "from,to,cost,we`ird,_key\n"
            "A,B,1,x,1\nB,A,,y,2\nB,B,1,z,3\nB,Z,2.125,w,4\nA,,1,v,5\n",
            "demand": "o,d,tonnes\nA,Z,5\nA,Z,2\nA,Q,1\nB,B,3\n",
        }
    )
    assert built.edges[3] == ("B", "Z", "LINK", {"cost": 2.125, "we'ird": "w", "_key_": 4})
    assert (built.demand, built.file.positions) == ([("A", "Z", 7)], "planar")
    for said in (
        *("1 loop", "1 parallel edge", "only the edges name: “Z”", "1 row with no source"),
        *("Listed again: “A”", "counts as 1 for 1 edge", "lacks: “Q”", "taken as a decimal point"),
        *("Added up 1 row", "1 node with no position"),
    ):
        assert said in built.notes


def test_a_row_of_totals_is_no_node_unless_an_edge_names_it(build):
    nodes = "id,people\nA,1\nB,2\nTotal,3\n"
    assert list(build({"edges": "from,to\nA,B\n", "nodes": nodes}).nodes) == ["A", "B"]
    kept = build({"edges": "from,to\nA,Total\n", "nodes": nodes})
    assert kept.nodes["Total"].properties["people"] == 3


def test_options_name_other_columns_and_lose_none(build):
    edges = "a,b,cost,km,weight\nA,B,9,4,-1\n"
    options = {"source": "a", "target": "B", "cost": "km"}
    assert build({"edges": edges}, **options).edges[0][3] == {
        "cost": 4,
        "cost_": 9,
        "km": 4,
        "weight": -1,
    }
    assert "cost" not in build({"edges": edges}, **options | {"cost": "none"}).edges[0][3]
    assert "isn't the cost" in build({"edges": "from,to,weight\nA,B,-1\n"}).notes


def test_a_layout_is_seeded_and_gives_each_node_a_spot_and_demand_is_modelled(build):
    graph = nx.disjoint_union_all(
        [nx.barabasi_albert_graph(400, 1, 1), nx.cycle_graph(20), nx.path_graph(2)]
    )
    edges = "source,target\n" + "".join(f"n{a},n{b}\n" for a, b in graph.edges)
    built = build({"edges": edges})
    assert built.file == build({"edges": edges}).file
    assert len({(n.properties["x"], n.properties["y"]) for n in built.file.nodes}) == 422
    assert built.file.modelled_demand
    assert all(nx.has_path(graph, int(a[1:]), int(b[1:])) for a, b, _ in built.demand)
    assert len(built.demand) == 400


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({"edges": "a,b\n1,2\n"}, {}, "no column for source and target.*--source and --target"),
        ({"edges": EDGES + "C,D,lots,1\n"}, {}, "row 4, column capacity: “lots” is not a number"),
        ({"edges": EDGES + "C,D,1,-2\n"}, {}, "row 4, column cost: “-2.0” is not a number from 0"),
        ({"edges": EDGES}, {"cost": "price"}, "no column “price” for cost. They have “source”"),
        ({"edges": "from,to\nA,A\n"}, {}, "no edge between two different nodes"),
        ({"edges": EDGES, "demand": "o,d,trips\nX,Y,1\n"}, {}, "lacks: “X” and “Y”"),
        (
            {"edges": EDGES, "nodes": "id,x,y\nA,999,0\nB,0,1\n"},
            {"positions": "geographic"},
            "no longitude",
        ),
        ({"edges": "<graphml><graph><node"}, {}, "can't be read"),
        ({"edges": '<!DOCTYPE g [<!ENTITY a "b">]><graphml>&a;</graphml>'}, {}, "Entities"),
    ],
)
def test_a_refusal_names_its_cause(build, files, options, cause):
    with pytest.raises(BadInput, match=cause):
        build(files, **options)


def test_the_limits_are_enforced(build, monkeypatch):
    assert (limits.MAX_NODES, limits.MAX_EDGES) >= (50_000, 200_000)
    monkeypatch.setattr(limits, "MAX_SEARCH", 5)
    with pytest.raises(BadInput, match="2 origins, and a network of this size may have 1"):
        build({"edges": EDGES, "demand": "o,d\nA,B\nB,C\n"})
    monkeypatch.setattr(limits, "MAX_NODES", 2)
    with pytest.raises(BadInput, match="3 nodes, and the limit is 2"):
        build({"edges": EDGES})
    monkeypatch.setitem(tables._MAX_ROWS, "edges", 1)
    with pytest.raises(BadInput, match="over 1 rows"):
        build({"edges": EDGES})


def test_a_preview_shows_unknown_headers_and_follows_each_choice(save):
    files = save(edges="Example pipes\nplant,town,km\nA,B,4\n")
    for options, taken in (
        ({}, [None, None]),
        ({"source": "plant", "target": "town"}, ["plant", "town"]),
    ):
        (shown,) = preview(files, Options(**options))
        assert (shown.columns, shown.rows) == (["plant", "town", "km"], [["A", "B", "4"]])
        assert [choice.column for choice in shown.choices] == [*taken, "km", None, None]


@pytest.mark.parametrize(
    ("header", "first", "second", "kept"),
    [
        ("ip", "192.168.100.200", "192.168.100.201", "192.168.100.200"),
        ("stops", '"101,102"', '"103,104,105"', "101,102"),
        ("lines", '"1,2"', '"3,4"', 1.2),
        ("people", '"1,200"', "800", 1200),
    ],
)
def test_no_other_column_makes_thousands_of_a_cost(build, header, first, second, kept):
    built = build({"edges": f"from,to,cost,{header}\nA,B,1.125,{first}\nB,C,2.250,{second}\n"})
    assert built.edges[0][3] == {"cost": 1.125, header: kept}


@pytest.mark.parametrize("cells", [("1,250", "12,375"), ("1.200", "800")])
def test_a_cost_that_may_be_a_decimal_or_thousands_needs_another_cell_to_tell(build, cells):
    edges = "from;to;length;capacity\nA;B;{};{}\nB;C;{};2\n"
    with pytest.raises(BadInput, match=f"row 2, column length: “{cells[0]}” may be a decimal"):
        build({"edges": edges.format(cells[0], 1, cells[1])})
    built = build({"edges": edges.format(cells[0], "1,5", cells[1])})
    assert built.edges[0][3]["cost"] == (1.25 if "," in cells[0] else 1200)


def test_the_next_usual_column_is_the_cost_where_the_first_has_no_amounts(build):
    built = build({"edges": "source,target,time,distance\nA,B,08:00,2\n"})
    assert built.edges[0][3] == {"cost": 2, "time": "08:00", "distance": 2}


def test_one_workbook_gives_each_file_its_own_sheet(build):
    book, content = Workbook(), io.BytesIO()
    book.active.title = "Edges"
    for row in ["from", "to"], ["A", "B"], ["B", "C"]:
        book.active.append(row)
    demand = book.create_sheet("Demand")
    for row in ["origin", "destination", "trips"], ["A", "C", 50]:
        demand.append(row)
    book.save(content)
    built = build({"edges": content.getvalue(), "demand": content.getvalue()})
    assert (len(built.edges), built.demand) == (2, [("A", "C", 50)])


def test_neo4js_id_spaces_keep_their_nodes_apart(build):
    edges = ":START_ID(Person),:END_ID(Movie)\n1,1\n2,1\n"
    built = build({"edges": edges, "nodes": "id:ID(Person),name\n1,Example\n"})
    assert set(built.nodes) == {"Person:1", "Person:2", "Movie:1"}
    assert built.nodes["Person:1"].properties["name"] == "Example"


def test_graphml_loses_no_parallel_edge(build):
    def graphml(edge):
        return (
            '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
            '<key id="k" for="edge" attr.name="key" attr.type="string"/>'
            f'<graph edgedefault="directed">{edge * 2}</graph></graphml>'
        )

    assert len(build({"edges": graphml('<edge id="e" source="a" target="b"/>')}).edges) == 2
    with pytest.raises(BadInput, match="the same “key”"):
        build({"edges": graphml('<edge source="a" target="b"><data key="k">x</data></edge>')})
