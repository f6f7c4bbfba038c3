"""Loading and running bundles. Nothing here imports torch or the rest of ustk."""

import os

# ONNX Runtime reads this as it loads, so it is set before anything of ours can import it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
