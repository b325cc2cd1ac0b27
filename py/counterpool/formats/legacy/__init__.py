"""Readers of older versions of saves and backups. Nothing here writes an older version."""
