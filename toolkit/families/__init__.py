"""Model families, one folder each."""

import os

# timm's hub client reads this as it loads. It downloads only what a user asks for.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
