import pytest

from hearth.errors import HearthError
from hearth.folders import Folders
from hearth.running import running_port, sole_server


def test_a_port_is_known_only_while_its_server_runs():
    folders = Folders.of_user()
    for port in (9001, 9002):
        with sole_server(folders) as publish_port:
            assert running_port(folders) is None
            with pytest.raises(HearthError, match="try again"), sole_server(folders):
                pass
            publish_port(port)
            assert running_port(folders) == port
            with pytest.raises(HearthError, match=f"on port {port}"), sole_server(folders):
                pass
        assert running_port(folders) is None
