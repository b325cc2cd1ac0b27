"""A list of opponents pasted from a spreadsheet or from notes: cutting it into a table, and guessing its columns."""
