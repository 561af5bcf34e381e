from benchmarks.soak import soak
from driving import program


def test_sixteen_clients_at_once_meet_no_error(model, capfd):
    program("ps")
    figures = soak(200)
    assert (figures["requests"], figures["errors"]) == (200, 0)
    assert figures["peak MB, second half"] < 1.5 * figures["peak MB, first half"]
    assert "failed" not in capfd.readouterr().err
