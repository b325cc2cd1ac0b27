"""Exact odds of any formulas over any dice, by tracking no more than the formulas can tell apart.

`lowering` finds what must be tracked, as `gauges`, and `terms` work out between which values each of them matters.
`steps` says how one die moves the gauges, and `count` adds the dice up as `planning` has laid out. Dice that are
read by face, in `cancelling` and `hands`, are first made into one large die.
"""
