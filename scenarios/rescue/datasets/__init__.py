"""The bundled district."""

from pathlib import Path

from forkyard.kit import Dataset
from scenarios.rescue.models.wording import NOTICE, OSM_CREDIT

KOTKA = Dataset(
    name="kotka",
    title="Kotka, Finland",
    path=Path(__file__).with_name("kotka.json.gz"),
    description="A district of real buildings and streets, after a fictional earthquake.",
    credit=OSM_CREDIT,
    notice=NOTICE,
)
