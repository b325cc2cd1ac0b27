"""What released versions wrote, frozen."""

import json
from pathlib import Path

SAMPLES = Path(__file__).parents[1] / "samples"
BACKUP_1 = (SAMPLES / "backup-1.json").read_bytes()

CAMPAIGN_BACKUP = (SAMPLES / "backup-2-campaign.json").read_bytes()


def saves_of_format_1():
    """The database that the frozen backup was taken from."""
    backup = json.loads(BACKUP_1)
    return {"records": backup["records"], "log": backup["log"]}
