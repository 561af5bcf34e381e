import runpy
from pathlib import Path

from driving import program

SOAK = Path(__file__).parents[2] / "benchmarks" / "soak.py"


def test_sixteen_clients_at_once_meet_no_error(reader, capfd):
    program("ps")
    figures = runpy.run_path(str(SOAK))["soak"](200)
    assert (figures["requests"], figures["errors"]) == (200, 0)
    assert figures["peak MB, second half"] < 1.5 * figures["peak MB, first half"]
    assert "failed" not in capfd.readouterr().err
