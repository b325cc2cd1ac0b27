"""Starts the app in a worker or on the main thread, and gives its message handler to the JavaScript bridge."""

import gc
import random
from typing import Any


def start() -> None:
    import js
    import pyscript
    from pyodide.ffi import create_proxy

    from counterpool.app.shell import program

    random.seed()  # Dice and ids come from the system, but a snapshot would repeat this generator for any other use.
    handle: Any = create_proxy(program.start().handle)
    if pyscript.RUNNING_IN_WORKER:
        pyscript.sync.handle = handle
    else:
        js.counterpoolStarted(handle)
    gc.freeze()  # What exists now lasts, so no collection need look at it again.
    gc.enable()
