"""Storing the user's work.

The bridge only puts and gets: what is kept, and how it merges, is decided here and in play/.
"""
