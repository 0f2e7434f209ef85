"""What `serve` tells the operator as it starts."""

import socket

from forkyard.cli.operator_messages import first_admin_link
from forkyard.settings.config import Config


def test_a_silent_mongodb_is_reported_in_place_of_the_first_admins_link(capsys):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        config = Config(mongo_url=f"mongodb://127.0.0.1:{silent.getsockname()[1]}")
        assert first_admin_link(config, "http://localhost") is None
    assert "createadmin" in capsys.readouterr().err
