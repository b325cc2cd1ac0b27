"""Syncing a campaign between devices. At a live table, phones pass facts in signed batches, through relays.

`session.py` joins the live table's parts, and the bridge only encrypts, signs, verifies and transmits.
"""
