import pytest

from hearth.importers.formats import read


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    """Reads a file with the given text or bytes."""
    path = tmp_path_factory.mktemp("formats") / "export.txt"

    def read_content(content, since=None):
        is_text = isinstance(content, str)
        path.write_bytes(content.encode(errors="surrogateescape") if is_text else content)
        return list(read(path, since))

    return read_content
