"""Sheets, scenes, tracks, roll requests, settlement, the public view and permissions."""
