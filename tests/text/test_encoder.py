import os
import subprocess
import sys

import numpy as np

from hearth.config import Ranking
from hearth.net.model import find_model


def test_a_vector_depends_on_its_own_text_alone(encoder):
    alone = encoder.encode(["jaguar"])
    among = encoder.encode(["Insulin doses in type 1 diabetes " * 20, "jaguar"])
    assert np.array_equal(alone[0], among[1])
    assert np.isclose(np.linalg.norm(alone[0]), 1)


def test_onnx_runtime_keeps_no_device_id_and_queues_no_report(encoder, tmp_path):
    files = find_model(Ranking().model)
    script = "import sys; from hearth.text.encoder import Encoder; Encoder(*sys.argv[1:])"
    untouched = {k: v for k, v in os.environ.items() if k not in ("ORT_DISABLE_TELEMETRY", "CI")}
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    command = [sys.executable, "-c", script, files.model, files.tokenizer]
    subprocess.run(command, env=untouched | home, check=True)
    assert list(tmp_path.rglob("*")) == []
