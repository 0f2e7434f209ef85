"""A whole home of example data, packed so that later versions must still serve it in place.

To add one after a format changes: PYTHONPATH=tests python -m support.released_home NAME
"""

import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from forkyard.bundles import hibernation
from forkyard.storage.store import Store
from support.api import ok
from support.people import Lesson, signed_in
from support.released_site import played, services_of, sources
from support.stack import ROOT, TOY_ONLY, Engines, Site

FOLDER = ROOT / "tests/released/homes"
ROSTER = b"name,email,id\nLearner A,a@example.org,S1\nLearner B,b@example.org,S2\n"


def _used(box, store, asleep):
    box.tool("drain", {"tank": "north"})
    kept = {"id": box.id, "digest": box.get()["digest"], "token": box.visitor.token}
    if asleep:
        assert hibernation.hibernate(store, box.id, unused_since=2**47)
    return kept


def _people(site):
    store, member = Store.connect(site.config), signed_in(site)
    teacher = signed_in(site, "instructor")
    lesson = Lesson(teacher)
    ok(lesson.upload(ROSTER))
    seats = []
    for name, asleep in (("Learner A", False), ("Learner C", True)):
        box = lesson.join(name)
        box.tool("drain", {"tank": "south"})
        ok(box.post("exercises/empty_two/attempts"))
        seats.append(_used(box, store, asleep) | {"name": name, "seat": box.seat})
    return {
        "instructor": {"email": teacher.email, "token": teacher.token},
        "class": {"id": lesson.id, "code": lesson.code, "seats": seats},
        "grades": teacher.get(f"{lesson.path}/grades.csv").text,
        "member": {"email": member.email},
        "member_sandboxes": [_used(member.open(), store, asleep) for asleep in (False, True)],
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        with Engines(home, pool_size=1) as engines:
            with Site(engines, home=home, **TOY_ONLY) as running:
                facts = _people(running)
            made = services_of(engines.config)
            facts["sandboxes"] = [
                played(made, name, *source, asleep=name == "airline")
                for name, source in sources(Path(scratch)).items()
            ]
        # After a clean stop, these 200 MB hold nothing that MongoDB needs.
        shutil.rmtree(home / "data/mongo/journal")
        FOLDER.mkdir(exist_ok=True)
        with tarfile.open(FOLDER / f"{sys.argv[1]}.tar.xz", "w:xz") as packed:
            for part in ("secrets.json", "data"):
                packed.add(home / part, part)
    (FOLDER / f"{sys.argv[1]}.json").write_text(json.dumps(facts, indent=2) + "\n")
