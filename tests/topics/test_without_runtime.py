"""Some systems have no onnxruntime, and on Windows its import fails without a system library."""

import json

from driving import run_hearth


def test_hearth_imports_and_searches_without_a_model(folders, engine, tmp_path):
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('DLL load failed')")
    broken = {"PYTHONPATH": str(tmp_path)}
    engine.answer = lambda query, page: [{"url": "https://owls.example/", "title": "Barn owls"}]
    (path := tmp_path / "visits.jsonl").write_text(json.dumps({"url": "https://a.example/"}))
    assert "DLL load failed" in run_hearth("import", path, env=broken).stderr
    assert "owls.example" in run_hearth("search", "owls", env=broken).stdout
    assert "cannot run on this computer" in run_hearth("doctor", env=broken, check=False).stdout
