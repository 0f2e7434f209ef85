"""Uploads over HTTP, imported by the real workers."""

import io
import json
import zipfile

import pytest

from support.api import PASSWORD, Box, ok, refusal
from support.people import Lesson, signed_in, store_of
from support.stack import wait_for
from support.uploads import TANKS, ended, imported, upload


@pytest.fixture
def teacher(site):
    return signed_in(site, "instructor")


def offered(person):
    [toy] = [each for each in ok(person.get("/scenarios")) if each["id"] == "toy"]
    return [dataset["name"] for dataset in toy["datasets"]]


def opening(person, name):
    return person.post("/sandboxes", {"scenario": "toy", "dataset": name})


def test_an_upload_is_for_its_owner_and_their_class_until_it_is_published(teacher, admin, visitor):
    dataset = imported(teacher, options={"times": 10})
    name, path = dataset["name"], f"/scenarios/toy/datasets/{dataset['name']}"
    assert (dataset["public"], dataset["figures"]) == (False, {"tanks": 2})
    assert dataset["notes"] == [{"kind": "assumed", "text": "They hold water."}]
    own = Box(teacher, ok(opening(teacher, name))["id"])
    assert own.run()["result"]["total"] == 70, "The dataset's own preset drains east."

    seated = Lesson(teacher, [{"scenario": "toy", "dataset": name}]).join()
    assert seated.get()["about"]["title"] == "Imported tanks"
    shares = seated.visitor.post(f"/runs/{seated.run()['id']}/shares")
    assert refusal(shares, 403)["code"] == "private_dataset"

    bundle = teacher.get(f"{own.path}/export").content
    assert (name in offered(teacher), name in offered(visitor)) == (True, False)
    assert name not in refusal(opening(visitor, "none"), 400)["detail"]
    refusal(opening(visitor, name), 400)
    refusal(visitor.get(f"{path}/picture"), 404)
    refusal(visitor.post("/sandboxes/import", content=bundle), 403)
    refusal(
        admin.post("/classes", {"name": "A", "scenarios": [{"scenario": "toy", "dataset": name}]}),
        400,
    )

    assert ok(admin.patch(path, {"public": True}))["public"]
    published = Box(visitor, ok(opening(visitor, name))["id"])
    ok(visitor.post("/sandboxes/import", content=bundle))
    refusal(teacher.delete(path), 403)
    refusal(upload(teacher, name, replace=True), 409)

    ok(admin.delete(path))
    assert name not in offered(teacher)
    assert published.run()["result"]["total"] == 70
    assert refusal(admin.delete("/scenarios/toy/datasets/tanks"), 409)["code"] == "bundled"


def test_a_failed_import_says_why_and_leaves_nothing(site, teacher):
    job = ended(teacher, upload(teacher, files={"tanks": b"not json"}))
    said = {"code": "bad_input", "detail": "The tanks are not JSON.", "file": "tanks", "row": 1}
    assert (job["failure"], job["dataset"]) == (said | {"column": None}, None)
    assert job["name"] not in offered(teacher)
    files = store_of(site.config).files
    wait_for(lambda: not [name for name in files.names() if name.startswith("upload-")])
    assert imported(teacher, job["name"])["name"] == job["name"]


@pytest.mark.parametrize(
    ("sent", "status", "cause"),
    [
        ({"name": "my city"}, 400, "letters, digits"),
        ({"name": "Tanks"}, 409, "bundled"),
        ({"files": {"other": TANKS}}, 400, "no file “other”"),
        ({"files": [("tanks", TANKS), ("tanks", TANKS)]}, 400, "one file as tanks"),
        ({"options": {"colour": 1}}, 400, "colour"),
        ({"scenario": "trams"}, 400, "no scenario"),
    ],
)
def test_a_bad_upload_is_refused_at_once(teacher, sent, status, cause):
    assert cause in refusal(upload(teacher, **sent), status)["detail"]
    assert ok(teacher.get("/imports"))["results"] == []


def test_a_name_is_replaced_only_by_its_owner_and_a_repeat_is_one_import(site, teacher):
    first = ended(teacher, upload(teacher, name := f"t{teacher.id}", key="once"))
    assert ok(upload(teacher, name, key="once"))["id"] == first["id"]
    before = Box(teacher, ok(opening(teacher, name))["id"])
    assert "ask to replace" in refusal(upload(teacher, name), 409)["detail"]
    refusal(upload(signed_in(site, "instructor"), name, replace=True), 409)

    imported(teacher, name, replace=True, options={"times": 2})
    after = Box(teacher, ok(opening(teacher, name))["id"])
    assert [box.run()["result"]["total"] for box in (before, after)] == [7, 14]


def test_a_private_dataset_is_exported_with_its_account_and_goes_with_it(teacher, admin):
    name = imported(teacher)["name"]
    with zipfile.ZipFile(io.BytesIO(teacher.get("/account/export").content)) as export:
        assert json.loads(export.read(f"datasets/toy/{name}")) == json.loads(TANKS)

    def listed():
        return name in [each["name"] for each in ok(admin.get("/datasets?limit=200"))["results"]]

    assert listed()
    ok(teacher.post("/account/delete", {"password": PASSWORD}))
    assert not listed()


def test_only_its_owner_or_an_admin_sees_and_deletes_an_earlier_version(site, teacher, admin):
    name, other = imported(teacher)["name"], signed_in(site, "instructor")
    imported(teacher, name, replace=True, options={"times": 2})
    (version,) = ok(teacher.get("/dataset-versions"))["results"]
    assert (version["name"], version["sandboxes"], version["classes"]) == (name, 0, 0)
    assert version in ok(admin.get("/dataset-versions?limit=200"))["results"]
    assert ok(other.get("/dataset-versions"))["results"] == []

    path = f"/dataset-versions/{version['id']}"
    refusal(other.delete(path), 404)
    ok(teacher.delete(path))
    refusal(teacher.delete(path), 404)
    assert name in offered(teacher)


def test_an_upload_says_whose_it_is_and_a_failed_one_can_be_dismissed(teacher, admin):
    dataset = imported(teacher)
    assert (dataset["upload"]["by"], dataset["upload"]["public"]) == ("instructor", False)
    all_owners = ok(admin.get("/datasets", params={"limit": 200}))["results"]
    assert [each["owner"] for each in all_owners if each["name"] == dataset["name"]] == [
        teacher.email
    ]
    failed = ended(teacher, upload(teacher, files={"tanks": b"not JSON"}))
    assert failed["state"] == "failed"
    ok(teacher.delete(f"/imports/{failed['id']}"))
    assert [each["state"] for each in ok(teacher.get("/imports"))["results"]] == ["finished"]
