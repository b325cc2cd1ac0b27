"""Syncing a campaign between devices. At a live table, phones pass facts in signed batches, through relays.

`session.py` makes the live table's parts and runs their jobs. The bridge only encrypts, signs, verifies and transmits.

Sending:     outbox, wire
Receiving:   exchange, intake, admission, receive, rejudging, row_router
Catching up: archive, batch_index, fetching, serving_batches, repair, cursor
Members:     host, new_invites, presence
Play:        witnessing, suspect_rolls, feed, hidden_dice, following, full_tracks
By link:     player_links, replies
"""
