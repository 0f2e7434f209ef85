import pytest

from forkyard.sandboxes.operations import delete_sandbox


@pytest.fixture
def backbone(local):
    box = local.open("network")
    yield box
    delete_sandbox(box.caller, box.id)


@pytest.fixture
def save(tmp_path):
    def saved(**files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
        return {name: tmp_path / name for name in files}

    return saved


@pytest.fixture
def open_network(open_import, save):
    def open_(files, **options):
        return open_import("network", save(**files), **options)

    return open_
