"""Set-ups, rolls and second throws."""
