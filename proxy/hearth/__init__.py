"""Web search that knows you, without the search engine knowing you."""

import os

# ONNX Runtime reports to its maker, past any proxy, unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
