"""The certificates, assumptions and studies of the proof page."""

import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from forkyard import kit
from forkyard.kit import Assumption, Certificate, Reader, Study
from scenarios.precedent.schema.dataset import TRANSFER_MINUTES, Desk

RECORDED = Path(__file__).with_name("recorded.toml")


def certificates(run: Mapping[str, Any]) -> Iterator[Certificate]:
    for step in run["steps"]:
        data = step["answer"]["data"]
        if step["tool"] == "recall" and not any("Scan" in line for line in data["plan"]):
            yield Certificate(
                claim=f"Step {step['number']}: the search looked at resolved cases alone",
                outcome="certified",
                detail=f"Its plan has no scan. The index holds {data['indexed']:,} of the desk's "
                f"{data['cases']:,} cases.",
            )


def assumptions(source: kit.Dataset) -> list[Assumption]:
    stated = {
        "Data": source.notice,
        "Embedder": f"{Desk.read(source.path).embedder.capitalize()}. The oracle takes each "
        "question's vector from the run, and scans every stored one.",
        "Transfers": f"{TRANSFER_MINUTES} minutes from landing, by the announced delay.",
        "Proposals": "The oracle checks that they fit and what they leave unhandled. It checks "
        "neither the forecast behind them, nor that they are the best.",
        "Outcomes": "Simulated, unless a person states one on closing.",
    }
    return [Assumption(name=name, value=value) for name, value in stated.items()]


def studies(_: Reader) -> Iterator[Study]:
    """Read recorded results, since the studies are slow and need the simulator's hidden truth."""
    for study in tomllib.loads(RECORDED.read_text("utf-8"))["study"]:
        yield Study(**study, recorded=True)
