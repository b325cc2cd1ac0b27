"""What brings a debt, whether it is a sheet's own or a campaign's consequence."""

from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple


class When(StrEnum):
    ALWAYS = "always"
    SUCCESS = "success"
    FAILURE = "failure"


class Trigger(NamedTuple):
    """A pool that dominates or a flag that is raised, perhaps only on a success or only on a failure."""

    id: str
    when: When = When.ALWAYS
    is_flag: bool = False

    def is_met(self, dominant: str, flags: Collection[str], *, success: bool) -> bool:
        has_happened = self.id in flags if self.is_flag else self.id == dominant
        return has_happened and self.when in (When.ALWAYS, When.SUCCESS if success else When.FAILURE)
