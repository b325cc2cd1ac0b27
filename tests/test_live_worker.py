"""The live table's worker is tested under Node, with the limits that Python gives it."""

import json
import os
import subprocess

from counterpool.app.sync.wire import LIMITS
from sitebuild.tools import ROOT, node


def test_altered_replayed_oversized_wrongly_signed_and_flooding_messages_are_dropped():
    command = [node(), "--test", "--test-reporter=tap", ROOT / "tests/live.test.mjs"]
    done = subprocess.run(command, env=os.environ | {"LIMITS": json.dumps(LIMITS)}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "# pass 9" in done.stdout
