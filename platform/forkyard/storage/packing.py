"""Stores JSON as one compressed property. This saves most of the memory that a run would take."""

import base64
import json
import zlib
from typing import Any


def pack(value: Any) -> str:
    text = json.dumps(value, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(zlib.compress(text.encode(), level=3)).decode()


def unpack(packed: str | None) -> Any:
    return None if packed is None else json.loads(zlib.decompress(base64.b64decode(packed)))
