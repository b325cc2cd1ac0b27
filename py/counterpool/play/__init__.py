"""The logic of play, as pure functions: building set-ups, rolling, and folding facts into the current state.

Nothing here draws a random number, reads the time or touches storage. Those come in as arguments.
"""
