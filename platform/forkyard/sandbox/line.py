"""Lines of history: how revisions map to places in a log."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

ANCESTORS_KEPT = 50

Count = Annotated[int, Field(ge=0, lt=2**48)]
Reason = Literal["reset", "rewind", "undo"]


class Line(BaseModel, frozen=True, extra="forbid"):
    """One log's life. A reset, a rewind and an undo each start a new line.

    A revision is `base` plus a number of events. So a write never touches the registry, and a new
    line raises the revision without a write to its graph.
    """

    base: Count = 0
    ancestors: Annotated[tuple[tuple[Count, Count], ...], Field(max_length=ANCESTORS_KEPT)] = ()
    """The base of each earlier line, and how many of its first events this one has too."""

    def locate(self, revision: int) -> int | None:
        """How many of this line's events make that revision's world, if it is on this line."""
        if revision >= self.base:
            return revision - self.base
        for base, shared in self.ancestors:
            if base <= revision <= base + shared:
                return revision - base
        return None

    def inherited(self, length: int) -> tuple[tuple[int, int], ...]:
        """The ancestors of a line that starts with this one's first `length` events."""
        earlier = [(base, min(shared, length)) for base, shared in self.ancestors]
        return (*earlier, (self.base, length))[-ANCESTORS_KEPT:]


class Kept(BaseModel, frozen=True):
    """A line that was replaced. Its events are on the shelf until `until`."""

    line: Line
    length: int
    reason: Reason
    kept_at: int
    until: int

    @property
    def revision(self) -> int:
        return self.line.base + self.length
