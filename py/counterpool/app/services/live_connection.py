"""What the rest of the app knows of the live session, whose code is loaded only for someone at a live table."""

from collections.abc import Callable, Sequence
from typing import Protocol

from counterpool.app.runtime.parts import Part
from counterpool.play.campaign.membership import Membership
from counterpool.play.table.throwing import Intent, SecondIntent
from counterpool.play.table.witness import ThrowSource
from counterpool.validation.fields import Data


class LiveSession(Protocol):
    @property
    def membership(self) -> Membership: ...

    @property
    def is_waiting(self) -> bool:
        """Whether a roll is waiting for its witness."""

    @property
    def is_catching_up(self) -> bool: ...

    def witness(
        self, intents: Sequence[Intent | SecondIntent], then: Callable[[Sequence[ThrowSource]], None]
    ) -> None: ...

    def hear(self, news: Data) -> None: ...

    def keep_going(self) -> None: ...

    def react(self) -> None:
        """Act on what others have done, now that the world is whole."""

    def take_news(self) -> bool: ...

    def matches(self, membership: Membership | None) -> bool: ...

    def close(self) -> None: ...


class LiveConnection(Part):
    def __init__(self) -> None:
        self.session: LiveSession | None = None

    def close(self) -> None:
        if self.session:
            self.session.close()
            self.session = None
