"""A network of depots and shops, as a JSON file has it."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel


class Shop(BaseModel):
    id: str
    depot: str
    pallets: int


class Network(BaseModel):
    depots: dict[str, int]
    """The capacity of each, by its name."""
    shops: list[Shop]

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.model_validate_json(path.read_bytes())
