"""Warms up a new interpreter for a memory snapshot. It must hold no JavaScript object, so PyScript is not imported."""

import gc


def prepare() -> None:
    import pyodide.code  # noqa: F401

    from counterpool.app.screens.embeds import card  # noqa: F401
    from counterpool.app.shell import first_roll

    first_roll.rehearse()
    gc.collect()
    gc.freeze()
