"""The live table. Phones hold the campaign and pass its facts to each other in signed letters, through relays.

`session.py` joins the parts. The bridge only seals, signs, checks and carries.
"""
