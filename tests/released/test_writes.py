"""A released write never changes, so that every stored log still replays to the same world."""

import json
from pathlib import Path

from forkyard.core.catalog import Catalog
from forkyard.worlds.digest import fingerprint

LISTED = json.loads(Path(__file__).with_name("writes.json").read_text())


def fingerprint_of(write):
    """Changes with the write's Cypher, layout aside. A released version's must stay the same."""
    return fingerprint(write.cypher.split())[:16]


def installed():
    return {
        scenario.id: {
            f"{write.name} v{write.version}": fingerprint_of(write) for write in scenario.writes
        }
        for scenario in Catalog.installed()
    }


def broken(listed, present):
    for scenario, seals in listed.items():
        for write, seal in seals.items():
            found = present.get(scenario, {}).get(write)
            if found is None:
                yield f"{write} is gone. Old logs need it: put it back in {scenario}'s queries."
            elif found != seal:
                yield (
                    f"{write} was edited. Restore its Cypher, and make the change in a new Write "
                    "with the same name and the next version. Leave its seal as it is."
                )


def unlisted(listed, present):
    for scenario, seals in present.items():
        for write, seal in seals.items():
            if write not in listed.get(scenario, {}):
                yield f'Add "{write}": "{seal}" under "{scenario}" in tests/released/writes.json.'


def test_every_released_write_is_still_here_unchanged():
    faults = list(broken(LISTED, installed()))
    assert not faults, "\n".join(faults)


def test_every_write_is_listed():
    faults = list(unlisted(LISTED, installed()))
    assert not faults, "\n".join(faults)


def test_the_guard_tells_an_edit_a_removal_and_an_addition():
    listed = {"toy": {"same v1": "a", "edited v1": "b", "replaced v1": "c"}}
    present = {"toy": {"same v1": "a", "edited v1": "x", "replaced v2": "c"}}
    edited, gone = broken(listed, present)
    (added,) = unlisted(listed, present)
    assert edited.startswith("edited v1 was edited")
    assert gone.startswith("replaced v1 is gone")
    assert added.startswith('Add "replaced v2": "c" under "toy"')
