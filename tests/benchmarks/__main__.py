import importlib
import sys

PARTS = ("odds", "start", "play", "wiki", "browser", "live", "catching_up", "recap")

for part in sys.argv[1:] or PARTS:
    if part not in PARTS:
        sys.exit(f"There is no benchmark “{part}”. Use any of: {', '.join(PARTS)}.")
    importlib.import_module(f"benchmarks.{part}").main()
