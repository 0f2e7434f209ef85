"""Searches the vector index for precedents."""

from dataclasses import dataclass
from typing import Any

from forkyard.kit import Reader, Row, lazy
from scenarios.precedent.analysis.cases import resolved
from scenarios.precedent.analysis.embedding import EMBEDDERS, vector
from scenarios.precedent.models.answers import Precedent
from scenarios.precedent.queries import reads, recall

NOW = 2**62
"""An event number that is after every event."""


@dataclass
class Search:
    world: Reader
    question: str
    most: int

    @lazy
    def desk(self) -> Row:
        return dict(self.world.read(reads.DESK)[0]["desk"])

    def parameters(self, before: int = NOW, closed_since: int = 0) -> dict[str, Any]:
        return {
            "vector": list(vector(self.desk["embedder"], self.question)),
            "floor": EMBEDDERS[self.desk["embedder"]].floor,
            "candidates": recall.CANDIDATES + closed_since,
            "before": before,
            "most": self.most,
        }

    def precedents(self, before: int = NOW, closed_since: int = 0) -> list[Precedent]:
        """Return the precedents as they rank now, or as they ranked before the event `before`."""
        sent = self.parameters(before, closed_since)
        rows = self.world.read(recall.RECALL, **sent) if any(sent["vector"]) else []
        overruled = [row["case"]["id"] for row in rows if row["edited"] + row["rejected"]]
        said = self.world.read(recall.REASONS, ids=overruled, before=before) if overruled else []
        reasons = {row["id"]: row["reasons"] for row in said}
        return [
            Precedent(**resolved(row["case"]), **row, reasons=reasons.get(row["case"]["id"], []))
            for row in rows
        ]
