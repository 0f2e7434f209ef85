"""Branches of a sandbox's history, and how revisions map to places in their logs."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

ANCESTORS_KEPT = 50

Count = Annotated[int, Field(ge=0, lt=2**48)]
Reason = Literal["reset", "rewind", "undo"]


class Branch(BaseModel, frozen=True, extra="forbid"):
    """One log of a sandbox. Each reset, rewind and undo starts a new branch.

    A revision is `base` plus a number of events. So a write never touches the registry, and a new
    branch raises the revision without a write to its graph. Stored records call a branch `line`.
    """

    base: Count = 0
    ancestors: Annotated[tuple[tuple[Count, Count], ...], Field(max_length=ANCESTORS_KEPT)] = ()
    """The base of each earlier branch, and how many of its first events this one shares."""

    def locate(self, revision: int) -> int | None:
        """How many of this branch's events give that revision. None if it isn't on this branch."""
        if revision >= self.base:
            return revision - self.base
        for base, shared in self.ancestors:
            if base <= revision <= base + shared:
                return revision - base
        return None

    def inherited(self, length: int) -> tuple[tuple[int, int], ...]:
        """The ancestors of a new branch that starts with this one's first `length` events."""
        earlier = [(base, min(shared, length)) for base, shared in self.ancestors]
        return (*earlier, (self.base, length))[-ANCESTORS_KEPT:]


class ReplacedLog(BaseModel, frozen=True):
    """A branch that was replaced. The undo store has its events until `until`."""

    line: Branch
    length: int
    reason: Reason
    kept_at: int
    until: int

    @property
    def revision(self) -> int:
        return self.line.base + self.length
