"""Pieces of a view that several screens draw."""
