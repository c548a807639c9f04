"""One contestant in a process of its own. Each line that it reads starts a round, whose times it prints as JSON.

python -m benchmarks.peers.runner MODULE:FUNCTION [ARGUMENT...]
"""

import json
import sys
import tempfile
from pathlib import Path
from pkgutil import resolve_name

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        one_round = resolve_name(f"benchmarks.peers.{sys.argv[1]}")(Path(folder), *sys.argv[2:])
        print("ready", flush=True)
        for _ in sys.stdin:
            print(json.dumps(one_round()), flush=True)
