"""The odds beside Roll. They are half of the table's HTML and a roll leaves them as they were, so they are kept."""

from dataclasses import dataclass, field

from markupsafe import Markup

from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.forecast import Forecast


@dataclass(frozen=True)
class OddsView(View):
    template = "screens/table/odds.html"
    forecast: Forecast


@dataclass
class LastCard:
    forecast: Forecast | None = None
    html: Markup = field(default_factory=Markup)


def html(ui: Ui, forecast: Forecast) -> Markup:
    last = ui.memory(LastCard)
    if forecast != last.forecast:
        last.forecast, last.html = forecast, Markup(OddsView(forecast).html())
    return last.html
