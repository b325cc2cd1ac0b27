"""Syncing a campaign between devices. At a live table, phones pass facts in signed batches, through relays.

`session.py` makes the live table's parts and runs their jobs. The bridge only encrypts, signs, verifies and transmits.

Sending:     outbox, wire
Receiving:   exchange, intake, admission, review, dispatch
Catching up: archive, batch_index, fetching, answering, repair, cursor
Members:     host, new_invites, presence
Rolls:       witnessing, audit, feed, hidden_dice, following
By link:     player_links, replies
"""
