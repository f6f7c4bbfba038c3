"""Model folders: config.json, model.safetensors and a card."""
