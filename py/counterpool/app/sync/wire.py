"""What the bridge is asked to do for a live table."""

from collections.abc import Sequence

from counterpool.app.runtime.effects import Effects
from counterpool.app.runtime.jobs import BridgeRequest, Task
from counterpool.formats.ids import new_id
from counterpool.formats.live import lines
from counterpool.play.campaign.membership import PERSON_LENGTH, Membership
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data

# Messages in a second, and in a burst. The bridge drops the rest before they can cost Python anything.
FROM_ONE_PERSON = {"rate": 20, "burst": 60}
FROM_EVERYONE = {"rate": 120, "burst": 360}
LIMITS = {"bytes": lines.MAX_BYTES, "sections": lines.MAX_SECTIONS, "one": FROM_ONE_PERSON, "all": FROM_EVERYONE}
WILL_NOT_START = "The live table’s code would not start in this browser. Check the connection, and reload."


def new_person() -> Task[tuple[str, str]]:
    """Generate a private key, and return it with the id of the person whom it signs for."""
    answer = yield from _ask("keys")
    return answer["key"], answer["public"][:PERSON_LENGTH]


def site_relays() -> Task[Data]:
    """Fetch the relays that the site's host has named. The result is empty if the host cannot be asked."""
    answer = yield BridgeRequest({"do": "site-relays"})
    return answer if isinstance(answer, dict) else {}


def _ask(request: str, **details: object) -> Task[Data]:
    answer: Data = yield BridgeRequest({"do": "live", "request": request, **details})
    if answer.get("trouble"):
        raise CounterpoolError(WILL_NOT_START)
    return answer


class Wire:
    """One connection to the relays, identified by `run`. News with another `run` is left over from an earlier one."""

    def __init__(self, effects: Effects, membership: Membership) -> None:
        self.run = new_id(lines.RUN_LENGTH)
        self.author = lines.author_id(membership.person, self.run)
        self._effects = effects
        self._membership = membership

    def connect(self) -> Task[None]:
        invite = self._membership.invite
        keys = {"secret": invite.secret, "key": self._membership.key}
        yield from _ask("connect", run=self.run, relays=list(invite.relays), limits=LIMITS, **keys)

    def disconnect(self) -> None:
        self._effects.request({"do": "live", "request": "disconnect"})

    def send(self, content: Data, enclosed: Sequence[str] = ()) -> None:
        """Sign one line, and send it with any sections that others have signed."""
        body = self._body(content)
        self._effects.request({"do": "live", "request": "send", "body": body, "enclosed": list(enclosed)})

    def sign(self, content: Data, *, and_send: bool) -> Task[str]:
        answer = yield from _ask("send" if and_send else "sign", body=self._body(content), enclosed=[])
        return str(answer["line"])

    def wake_in(self, seconds: float) -> None:
        self._effects.request({"do": "live-alarm", "run": self.run, "milliseconds": round(1000 * seconds)})

    def _body(self, content: Data) -> str:
        return lines.write_body(self._membership.campaign, self.run, content)
