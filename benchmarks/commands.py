"""Running ustk as a user would, for the benchmarks beside this file."""

import json
import subprocess
import sys
from typing import Any


def ustk(*words: object) -> Any:
    """A command's JSON. A failed check is a result here, so only other errors stop the run."""
    command = [sys.executable, "-m", "ustk", *map(str, words), "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout or sys.exit(2))
