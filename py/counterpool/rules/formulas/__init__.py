"""The small language of a game's conditions and counts. It is read by our own reader, and never run as Python."""
