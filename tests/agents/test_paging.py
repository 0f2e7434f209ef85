"""Results of any shape, split into pages and joined again."""

import json
import random

import pytest

from forkyard.errors import BadInput
from forkyard.web.mcp.page_tools import LaterPage
from forkyard.web.mcp.paging import paginate
from forkyard.web.mcp.tool_calls import Outcome
from support.mcp import LIMIT, joined

LETTERS = "abc ", 'a"\\\n\x00', "é名", "a🚇"


def text(dice, length):
    return ("".join(dice.choices(dice.choice(LETTERS), k=50)) * (length // 50 + 1))[:length]


def value(dice, weight, depth=0):
    """Some JSON of about this many characters, spread evenly or not."""
    kind = dice.choice(["text", "list", "list", "object", "object"])
    if weight < 12:
        return dice.choice([None, True, 0, -1.5e-7, 2**63, "", "x", [], {}])
    if kind == "text" or depth > 6:
        return text(dice, weight)
    shares = [dice.random() ** dice.choice([1, 8]) for _ in range(dice.choice([1, 2, 5, 30, 400]))]
    shares = shares[: weight // 12]
    scale = weight / sum(shares)
    items = [value(dice, int(share * scale), depth + 1) for share in shares]
    if kind == "list":
        return items
    return {f"{text(dice, dice.choice([1, 8, 40]))}{n}": item for n, item in enumerate(items)}


def nested(depth, inner):
    return [{"in": nested(depth - 1, inner)}, depth] if depth else inner


def check(whole):
    pages = paginate(whole)
    first, count = pages.first_page(result_id := "scenarios-" + "0" * 32), 1 + len(pages.later)
    later = [LaterPage.of(result_id, n, pages.later).model_dump() for n in range(2, count + 1)]
    assert max(len(json.dumps(page)) for page in (first, pages.first_page(None), *later)) < LIMIT
    assert first.keys() == {"truncated", *whole}
    assert all(type(first[key]) is type(whole[key]) for key in whole)
    about = first["truncated"]
    assert (about["pages"], len(about["cuts"]) + about["more_cuts"]) == (count, len(pages.cuts))
    for cut in about["cuts"]:
        shown, total = first, whole
        for key in cut["path"]:
            shown, total = shown[key], total[key]
        assert cut["shown"] == len(shown) < len(total) == cut["total"]
        assert cut["path"] in [part["path"] for part in later[cut["page"] - 2]["parts"]]
    assert json.dumps(joined(first, later)) == json.dumps(whole)
    return first


@pytest.mark.parametrize("seed", range(60))
def test_every_page_is_under_the_limit_and_together_they_are_the_whole(seed):
    dice = random.Random(seed)
    whole = {"summary": value(dice, dice.choice([20, 30_000])), "data": value(dice, 60_000)}
    check(whole | {"revision": 3, "queries": [value(dice, dice.choice([20, 30_000]))]})


@pytest.mark.parametrize(
    "data",
    [
        lambda: "🚇" * 30_000,
        lambda: [[[n, None]] for n in range(9000)],
        lambda: {str(n): n for n in range(9000)},
        lambda: {"k" * 30_000: 1, "l" * 30_000: ["v" * 30_000], "m": 2},
        lambda: nested(70, ["x" * 60_000, "y" * 60_000]),
        lambda: [{str(n): "x" * 300 for n in range(150)}] * 2,
    ],
    ids=["one text", "rows", "a map", "long keys", "deep", "many cuts"],
)
def test_so_are_those_of_the_oddest_shapes(data):
    check({"data": data()})


def test_a_result_is_cut_from_the_limit_on():
    exact = LIMIT - len(json.dumps({"data": ""}))
    assert paginate({"data": "x" * (exact - 1)}) is None
    check({"data": "x" * exact})


def test_the_first_page_keeps_the_figures_and_whole_rows_and_gives_up_the_cypher_first():
    rows = [{"name": f"Stop {n}", "riders": n} for n in range(2000)]
    queries = [{"cypher": "RETURN 1 " * 500}] * 3
    first = check({"data": {"a": rows, "b": rows, "stranded": 7}, "queries": queries})
    assert first["data"]["stranded"] == 7
    for shown in (first["data"]["a"], first["data"]["b"]):
        assert len(shown) > 250
        assert shown == rows[: len(shown)]
    assert check({"data": rows[:500], "queries": queries})["data"] == rows[:500]


def test_a_long_error_keeps_its_code_and_its_advice():
    said = Outcome.of(BadInput("🚇" * 30_000 + " is no station.", retry_after=2)).text
    assert len(json.dumps(said)) < LIMIT
    assert said.startswith("bad_input: 🚇")
    assert said.endswith("is no station. Try again in 2 s.")
    assert "characters left out" in said
