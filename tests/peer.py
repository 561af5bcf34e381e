"""Debian's searx over one stand-in engine: a real upstream, and the benchmarks' peer."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from driving import free_port, is_listening, program, wait_until

EXAMPLE_SETTINGS = Path("/usr/share/doc/searx/examples/settings.yml")
SYSTEM_PYTHON = "/usr/bin/python3"


@contextmanager
def running_searx(upstream):
    """Yields its port."""
    program("searx-run")
    port = free_port()
    with TemporaryDirectory() as folder:
        settings = Path(folder, "settings.yml")
        settings.write_text(json.dumps(_settings(port, upstream)))
        with subprocess.Popen(
            [SYSTEM_PYTHON, "-m", "searx.webapp"],
            env={"SEARX_SETTINGS_PATH": str(settings)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process:
            try:
                wait_until(lambda: is_listening(port))
                yield port
            finally:
                process.kill()


def _settings(port, upstream):
    to_json = "import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)"
    example = EXAMPLE_SETTINGS.read_bytes()
    settings = json.loads(subprocess.check_output([SYSTEM_PYTHON, "-c", to_json], input=example))
    settings.pop("checker", None)
    settings["server"].update(port=port, bind_address="127.0.0.1", secret_key="test")
    only_engine = {
        "name": "standin",
        "shortcut": "s",
        "engine": "json_engine",
        "categories": "general",
        "enable_http": True,
        "paging": True,
        "search_url": upstream.url + "/?q={query}&pageno={pageno}",
        "results_query": "results",
        **{f"{field}_query": field for field in ("url", "title", "content")},
    }
    return settings | {"engines": [only_engine]}
