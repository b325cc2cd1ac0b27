"""Runs first as Python starts in the browser, and makes the imports that follow cheaper."""

import gc
import sys
import zipimport
from types import ModuleType

import left_out


class Placeholder(ModuleType):
    """Any name can be imported from it, and none can be used."""

    def __getattr__(self, name: str) -> object:
        def refuse(*args: object, **kwargs: object) -> None:
            if f"{self.__name__}.{name}" not in left_out.IGNORED_CALLS:
                raise ImportError(f"{self.__name__}.{name} is not part of this site: see left_out.py.")

        if name.startswith("__"):
            raise AttributeError(name)
        return refuse


def in_place_of_an_event_loop() -> None:
    """Pyodide makes a snapshot only if Python holds the JavaScript function that its event loop would have taken."""
    from pyodide_js._api import scheduleCallback

    vars(sys.modules["pyodide.webloop"])["scheduleCallback"] = scheduleCallback


sys.modules |= {name: Placeholder(name) for name in left_out.NAMES}
vars(sys.modules["pyodide.webloop"])["_initialize_event_loop"] = in_place_of_an_event_loop

# Importing makes many lasting objects and no garbage. `counterpool.browser.main` turns collection back on.
gc.disable()

# zipimport loads each module's code twice: once only to learn its file name.
zipimport.zipimporter.get_filename = lambda self, name: (
    f"{self.archive}/{self.prefix}{name.rpartition('.')[2]}{'/__init__' * self.is_package(name)}.pyc"
)
