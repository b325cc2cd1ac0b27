"""Posting to Discord.

A roll, a request or a result is first a record in the queue, which is stored in the same write as the roll itself.
`sender.py` works through the queue in the background. Each device posts only the dice that it threw.
"""
