"""Checking untrusted input, and declaring the fields of what is stored."""
