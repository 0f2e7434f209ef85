"""What `dataset import airline` and an upload take."""

from forkyard.kit import Importer, InputFile
from scenarios.airline.importer.build import import_day
from scenarios.airline.importer.options import Options

FLIGHTS = InputFile(
    name="flights",
    title="Flights",
    description="A BTS on-time file, plain, gzip or zip; or a schedule with the columns flight, "
    "tail, crew, origin, destination, departure, arrival.",
    required=True,
)


IMPORTER = Importer(files=[FLIGHTS], options=Options, build=import_day)
