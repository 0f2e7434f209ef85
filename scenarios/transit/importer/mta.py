"""Downloads New York's timetable, station lists and pair-level estimate from the MTA."""

import csv
from collections.abc import Callable, Mapping
from pathlib import Path

from forkyard.kit import Fetched, Progress
from forkyard.kit.downloads import DownloadFailed, download

FEEDS = "https://rrgtfsfeeds.s3.amazonaws.com"
PORTAL = "https://data.ny.gov"
STATIONS, COMPLEXES, PAIRS = "39hk-dx4f", "5f5g-n3cz", "y2qv-fytt"

PAGE_ROWS = 50_000
MAX_PAGES = 40
PAIR_QUERY = {
    "$select": "year,month,day_of_week,hour_of_day,origin_station_complex_id,"
    "destination_station_complex_id,estimated_average_ridership",
    "$where": "year=2025 AND month=10 AND day_of_week='Wednesday' AND hour_of_day=8",
}
OPTIONS = {"title": "New York City subway, with the MTA's demand", "hour": 8, "min_riders": 2}


def fetch(folder: Path, mirror: str | None, progress: Progress) -> Fetched:
    gtfs = folder / "gtfs.zip"
    url = f"{mirror or FEEDS}/gtfs_subway.zip"
    download(url, gtfs, None, _reporter(progress, "the timetable", 0))
    lists = [
        ("stations", STATIONS, {}, 0.3),
        ("complexes", COMPLEXES, {}, 0.35),
        ("pairs", PAIRS, PAIR_QUERY, 0.4),
    ]
    for name, table, query, done in lists:
        url = f"{mirror or PORTAL}/resource/{table}.csv"
        path = folder / f"{name}.csv"
        rows = _download_pages(url, query, path, progress, done)
        expected = _count_rows(url, query, path, _reporter(progress, f"{name}, the count", done))
        # A mirror may only serve pages, and be unable to count.
        if expected is None and not mirror:
            raise DownloadFailed(f"{url} did not say how many rows it has.")
        if expected not in (None, rows):
            raise DownloadFailed(f"{url} has {expected:,} rows, but sent {rows:,}. Try again.")
    files = {"gtfs": gtfs, "stations": folder / "stations.csv", "demand": folder / "pairs.csv"}
    return Fetched(files, OPTIONS)


def _download_pages(
    url: str, query: Mapping[str, str], to: Path, progress: Progress, done: float
) -> int:
    """Download until a page is empty, since a server may send short ones. Returns the row count."""
    rows = 0
    with to.open("w", newline="", encoding="utf-8") as joined:
        for number in range(1, MAX_PAGES + 1):
            # Without an order, the portal's pages may overlap.
            paging: dict[str, str | int] = {
                **query,
                "$order": ":id",
                "$limit": PAGE_ROWS,
                "$offset": rows,
            }
            report = _reporter(progress, f"{to.stem}, page {number}", done)
            found = _download_rows(url, paging, to, report)
            if found and not any("complex_id" in cell for cell in found[0]):
                raise DownloadFailed(f"{url} did not answer with the table that was asked for.")
            csv.writer(joined).writerows(found[number > 1 :])
            if len(found) <= 1:
                return rows
            rows += len(found) - 1
    raise DownloadFailed(f"{url} has over {MAX_PAGES} pages.")


def _count_rows(
    url: str, query: Mapping[str, str], beside: Path, report: Callable[[str], None]
) -> int | None:
    counting = {**query, "$select": "count(*)", "$limit": "1", "$offset": "0"}
    match _download_rows(url, counting, beside, report):
        case [[_], [number]] if number.isdecimal():
            return int(number)
    return None


def _download_rows(
    url: str, query: Mapping[str, str | int], beside: Path, report: Callable[[str], None]
) -> list[list[str]]:
    page = beside.with_suffix(".page")
    download(url, page, query, report)
    with page.open(newline="", encoding="utf-8-sig", errors="replace") as file:
        rows = [row for row in csv.reader(file) if row]
    page.unlink()
    return rows


def _reporter(progress: Progress, what: str, done: float) -> Callable[[str], None]:
    return lambda status: progress(f"Downloading {what}: {status}", done)
