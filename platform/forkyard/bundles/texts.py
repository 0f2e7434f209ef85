"""The text of every statement that this installation has had, by its hash.

A bundle's evidence has only the hashes, so all the Cypher that anyone is shown comes from here.
"""

from collections.abc import Iterable

from forkyard.graph.statement import Statement
from forkyard.storage.store import Store, hashed

UNKNOWN = "// This installation has never had this statement."

_REMEMBER = Statement(
    "texts.remember",
    "UNWIND $texts AS text MERGE (t:Text {hash: text[0]}) ON CREATE SET t.cypher = text[1]",
)
_RECALL = Statement(
    "texts.recall",
    "UNWIND $hashes AS hash MATCH (t:Text {hash: hash}) RETURN hash, t.cypher AS cypher",
)


def remember(store: Store, texts: Iterable[str]) -> None:
    by_hash = {hashed(text): text for text in texts}
    known = recall(store, by_hash)
    if new := [[name, text] for name, text in by_hash.items() if name not in known]:
        store.journal.write(_REMEMBER, texts=new)


def recall(store: Store, hashes: Iterable[str]) -> dict[str, str]:
    found = store.journal.read(_RECALL, hashes=sorted(set(hashes)))
    return {row["hash"]: row["cypher"] for row in found.rows}
