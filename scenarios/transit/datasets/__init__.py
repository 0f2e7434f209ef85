"""The bundled dataset."""

from pathlib import Path

from forkyard.kit import Dataset

NYC = Dataset(
    name="nyc",
    title="New York City subway",
    path=Path(__file__).with_name("nyc.json.gz"),
    description="The weekday timetable from 08:00 to 08:59.",
    credit="Derived from the timetable of the Metropolitan Transportation Authority (MTA).",
    notice="Demand is modelled from the timetable, not measured.",
    earlier_files={"0538f3267e83d434fa6e2bd88ff7ab5e": Path(__file__).with_name("nyc-1.json.gz")},
)
