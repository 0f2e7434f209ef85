"""What tools take and give. These are the schemas of the API, of MCP and of the room's forms."""

from pydantic import Field

from forkyard.kit import Arguments, Data, Text, with_example


class WhichDepot(Arguments):
    model_config = with_example(depot="North")

    depot: Text = Field(description="Such as North.")


class Plan(Arguments):
    depot: Text = Field(description="The one that takes over.")
    closed: list[Text] = Field(min_length=1, max_length=20, description="Whose shops it takes.")


class Depot(Data):
    id: str
    open: bool
    capacity: int
    ordered: int = Field(description="Pallets a day, by its shops.")


class Supply(Data):
    depots: list[Depot]
    short: int = Field(description="Pallets a day that no open depot can send.")


class Outcome(Data):
    summary: str
    short_before: int
    short_after: int
    decision_id: str | None = Field(description="The plan that it recommends.")
    sources: dict[str, int] = Field(description="The step behind each figure.")
