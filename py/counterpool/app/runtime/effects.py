"""What the bridge is asked to do. Requests to storage go at once; the rest goes with the page that it belongs to."""

from enum import StrEnum

from counterpool.validation.fields import Data


class PageEffect(StrEnum):
    """An effect that is sent along with the page's HTML. Each has a function of the same name in the bridge."""

    ADDRESS = "address"
    ANNOUNCE = "announce"
    CHECK_UPDATE = "check-update"
    DOWNLOAD = "download"
    DOWNLOAD_PNG = "download-png"
    PERSIST = "persist"
    PREFS = "prefs"
    REPORT = "report"
    REVEAL = "reveal"
    SKIN = "skin"
    ROLL_FEEDBACK = "tell"
    UPDATE = "update"


class Effects:
    def __init__(self) -> None:
        self._requests: list[Data] = []
        self._with_page: list[Data] = []

    def request(self, effect: Data) -> None:
        self._requests.append(effect)

    def announce(self, text: str) -> None:
        self.add(PageEffect.ANNOUNCE, text=text)

    def reveal(self, element_id: str) -> None:
        self.add(PageEffect.REVEAL, id=element_id)

    def download(self, name: str, mime: str, text: str) -> None:
        self.add(PageEffect.DOWNLOAD, name=name, mime=mime, text=text)

    def add(self, do: PageEffect, **details: object) -> None:
        self._with_page.append({"do": do, **details})

    def take(self, *, with_page: bool) -> list[Data]:
        taken, self._requests = self._requests, []
        if with_page:
            taken, self._with_page = taken + self._with_page, []
        return taken
