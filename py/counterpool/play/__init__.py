"""Playing, as pure functions: set-ups from their parts, rolls, facts, and the fold that makes a world of them.

Nothing here draws a random number, reads the time or touches storage. Those come in as arguments.
"""
