"""What each kind of output means: how it is scored, compared and drawn."""
