"""The link to one relay is tested under Node."""

import subprocess

from sitebuild.tools import ROOT, node


def test_refusals_are_retried_slow_links_kept_and_dead_ones_replaced():
    command = [node(), "--test", "--test-reporter=tap", "--test-timeout=120000", ROOT / "tests/relay.test.mjs"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "# pass 7" in done.stdout
