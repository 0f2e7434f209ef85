"""Runs each of a scenario's presets, without and with its best plan, and compares them.

pip install httpx pandas
python study.py http://localhost:8000 transit
"""

import sys
import time
from typing import Any

import httpx
import pandas as pd


def study(site: str, scenario: str = "transit", presets: int = 3) -> pd.DataFrame:
    client = httpx.Client(base_url=f"{site}/api/v1", timeout=120)

    def call(method: str, path: str, **options: Any) -> Any:
        response = client.request(method, path, **options)
        if response.is_error:
            raise RuntimeError(response.json()["detail"])
        return response.json()

    client.headers["Authorization"] = f"Bearer {call('POST', '/visitors')['token']}"
    about = next(each for each in call("GET", "/scenarios") if each["id"] == scenario)
    sandbox = f"/sandboxes/{call('POST', '/sandboxes', json={'scenario': scenario})['id']}"

    compared = ["start"]
    for preset in about["procedures"][0]["presets"][:presets]:
        call("POST", f"{sandbox}/reset")
        run = call("POST", f"{sandbox}/runs", json={"arguments": preset["arguments"]})
        while run["state"] in ("queued", "running"):
            time.sleep(0.5)
            run = call("GET", f"{sandbox}/runs")["results"][0]
        if run["state"] != "finished":
            raise RuntimeError(run["reason"])
        name = preset["title"][:60]
        compared.append(call("POST", f"{sandbox}/alternatives", json={"name": name})["id"])
        if best := run["result"].get("decision_id"):
            call("POST", f"{sandbox}/decisions/{best}/approve")
            saved = call("POST", f"{sandbox}/alternatives", json={"name": f"{name}, best plan"})
            compared.append(saved["id"])

    comparison = call("GET", f"{sandbox}/comparison", params={"of": compared})
    figures = {each["name"]: each["figures"] for each in comparison["alternatives"]}
    return pd.DataFrame.from_dict(figures, orient="index")


if __name__ == "__main__":
    print(study(*sys.argv[1:3]).to_string())
