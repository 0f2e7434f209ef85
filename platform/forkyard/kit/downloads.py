"""Downloads for `dataset fetch`: retried, bounded in size, and complete or refused."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path

import httpx

from forkyard.errors import Refusal

TRIES = 5
FIRST_PAUSE_SECONDS = 0.5
MAX_PAUSE_SECONDS = 60
MAX_BYTES = 256 * 2**20
# Overpass refuses a client that does not name itself.
HEADERS = {"User-Agent": "Forkyard (dataset fetch)"}


class DownloadFailed(Refusal):
    code = "download_failed"


def download(
    url: str,
    to: Path,
    query: Mapping[str, str | int] | None,
    report: Callable[[str], None],
    *,
    busy_seconds: float = 0,
) -> None:
    """Tries again after a broken connection, a 429 or a 5xx. `report` gets the progress.

    A busy server is left alone for `busy_seconds` at least, unless it names its own time.
    """
    for attempt in range(1, TRIES + 1):
        pause = FIRST_PAUSE_SECONDS * 2 ** (attempt - 1)
        try:
            with httpx.stream(
                "GET", url, params=query, headers=HEADERS, timeout=120, follow_redirects=True
            ) as got:
                if got.is_success:
                    return _save(got, to, report)
                cause = f"it answered {got.status_code} {got.reason_phrase}"
                if got.status_code != 429 and not got.is_server_error:
                    break
                pause = max(pause, busy_seconds)
                if (asked := got.headers.get("Retry-After", "")).isdecimal():
                    pause = min(int(asked), MAX_PAUSE_SECONDS)
        except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
            cause = str(error).rstrip(".")
            break
        except httpx.RequestError as error:
            cause = str(error).rstrip(".") or type(error).__name__
        if attempt < TRIES:
            report(f"{cause}; trying again in {pause:g} s")
            time.sleep(pause)
    raise DownloadFailed(f"Could not download {url}: {cause}.")


def _save(response: httpx.Response, to: Path, report: Callable[[str], None]) -> None:
    with to.open("wb") as file:
        for piece in response.iter_bytes(2**21):
            file.write(piece)
            if file.tell() > MAX_BYTES:
                raise DownloadFailed(f"{response.url} is over {MAX_BYTES >> 20} MB.")
            report(f"{file.tell() / 2**20:.1f} MB")
