"""Downloads for `dataset fetch`: retried, bounded in size, and complete or refused."""

import time
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path

import httpx

from forkyard.errors import Refusal

TRIES = 5
FIRST_PAUSE_SECONDS = 0.5
MAX_PAUSE_SECONDS = 60
MAX_PREPARING_SECONDS = 600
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

    A busy server is left alone for `busy_seconds` at least, unless it names its own time. A 202
    means that the answer is still being prepared, so it uses up no try.
    """
    failures, deadline = 0, time.monotonic() + MAX_PREPARING_SECONDS
    for attempt in count():
        pause = min(FIRST_PAUSE_SECONDS * 2 ** min(attempt, 10), MAX_PAUSE_SECONDS)
        preparing = False
        try:
            with httpx.stream(
                "GET", url, params=query, headers=HEADERS, timeout=120, follow_redirects=True
            ) as got:
                if got.status_code == httpx.codes.OK:
                    return _save(got, to, report)
                cause = f"it answered {got.status_code} {got.reason_phrase}"
                if preparing := got.status_code == httpx.codes.ACCEPTED:
                    cause = "it is still preparing the answer"
                elif got.status_code == httpx.codes.TOO_MANY_REQUESTS or got.is_server_error:
                    pause = max(pause, busy_seconds)
                else:
                    break
                if (asked := got.headers.get("Retry-After", "")).isdecimal():
                    pause = min(int(asked), MAX_PAUSE_SECONDS)
        except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
            cause = str(error).rstrip(".")
            break
        except httpx.RequestError as error:
            cause = str(error).rstrip(".") or type(error).__name__
        failures += not preparing
        if failures == TRIES or (preparing and time.monotonic() > deadline):
            break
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
