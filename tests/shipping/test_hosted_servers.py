"""Outside servers that allow less than the embedded ones."""

import json

from forkyard.engines.ports import free_port
from forkyard.graph.node import Node
from support.api import Visitor, ok
from support.stack import TOY_ONLY, Engines, Site, manage

# All that FalkorDB Cloud lets a customer's user run.
CLOUD_COMMANDS = """
    AUTH BGREWRITEAOF CLIENT CLUSTER COMMAND DBSIZE DEL DISCARD DUMP ECHO EXEC EXISTS EXPIRE
    EXPIRETIME FLUSHALL HELLO INFO MEMORY MODULE|LIST MULTI PEXPIREAT PING PTTL READONLY RENAME
    RENAMENX RESTORE SCAN SLOWLOG TOUCH TTL TYPE UNLINK UNWATCH WAIT WAITAOF WATCH GRAPH.BULK
    GRAPH.CONFIG GRAPH.CONSTRAINT GRAPH.COPY GRAPH.DELETE GRAPH.EXPLAIN GRAPH.INFO GRAPH.LIST
    GRAPH.MEMORY GRAPH.PROFILE GRAPH.QUERY GRAPH.RO_QUERY GRAPH.SLOWLOG
"""


def test_a_site_works_as_a_user_of_falkordb_cloud():
    with Engines() as engines:
        admin = Node(engines.config.graph_url, 20)
        rights = [f"+{command}" for command in CLOUD_COMMANDS.split()]
        admin.command("ACL", "SETUSER", "customer", "on", ">example", "~*", *rights)
        url = f"redis://customer:example@{admin.address}"
        with Site(engines, **TOY_ONLY, graph_url=url) as site:
            box = Visitor(site.url).open()
            run = box.run()
            assert run["state"] == "finished"
            assert box.approve(run["result"]["decision_id"])["outcome"] == "approved"
            ok(box.post("query", {"cypher": "MATCH (n) RETURN count(n)"}))
            box.reset()
            doctor = manage("doctor", "--json", home=site.home, env=TOY_ONLY["env"])
            assert json.loads(doctor.stdout)["ok"], doctor.stdout
        denied = {each["object"] for each in admin.client.acl_log()}
        # Writers ask whether a backup is pausing them, and go on when they may not ask.
        assert denied == {"pubsub|numsub"}


def test_prepare_succeeds_while_mongodb_is_down():
    with Engines(only=("graph", "redis")) as engines:
        env = engines.env | TOY_ONLY["env"] | {"FORKYARD_SCENARIOS": "toy"}
        env["FORKYARD_MONGO_URL"] = f"mongodb://127.0.0.1:{free_port()}/forkyard"
        prepared = manage("prepare", env=env)
    assert prepared.returncode == 0, prepared.stderr
    assert "MongoDB isn't answering" in prepared.stderr
