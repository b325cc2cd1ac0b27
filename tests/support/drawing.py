"""Drawing a tab's page only when a test looks at it. Most steps never do, and drawing is most of their work.

A thorough run, as CI makes, draws after every step, and so also finds a screen that fails on the way.
"""

import os

from counterpool.app.runtime.routes import Route
from counterpool.app.shell.program import AppProgram

IS_THOROUGH = bool(os.environ.get("COUNTERPOOL_THOROUGH"))  # as under `python build.py test --all`
ALWAYS_DRAWN = (Route.SCENE, Route.RECAP, Route.LOG, Route.LAB)  # Their actions use what their views have read.


class DrawnWhenSeen(AppProgram):
    def __init__(self, app):
        super().__init__(app)
        self.is_seen = True
        self.is_out_of_date = False

    def wants_painting(self):
        return super().wants_painting() or (self.is_seen and self.is_out_of_date)

    def draw(self):
        self.is_out_of_date = not (self.is_seen or IS_THOROUGH or self.app.ui.route in ALWAYS_DRAWN)
        return {} if self.is_out_of_date else super().draw()
