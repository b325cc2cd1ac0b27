"""What the bridge is asked to do for a live table."""

from collections.abc import Mapping, Sequence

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
UNDER_AN_EARLIER_INVITE = LIMITS | {"one": {"rate": 1, "burst": 5}, "all": {"rate": 4, "burst": 20}}
WILL_NOT_START = "The live table’s code would not start in this browser. Check the connection, and reload."


def new_person() -> Task[tuple[str, str]]:
    """Generate a private key, and return it with the id of the person whom it signs for."""
    answer = yield from _ask("keys")
    return answer["key"], answer["public"][:PERSON_LENGTH]


def sign_text(key: str, text: str) -> Task[str]:
    return str((yield from _ask("sign", key=key, body=text))["line"])


def is_signed(line: str) -> Task[bool]:
    return bool((yield from _ask("check", line=line))["isSigned"])


def seal_for(public_keys: Mapping[str, str], text: str) -> Task[dict[str, str]]:
    """Encrypt a text so that only each of these persons can read their copy."""
    return dict((yield from _ask("seal", publicKeys=dict(public_keys), text=text))["sealed"])


def unseal(key: str, sealed: str) -> Task[str]:
    return str((yield from _ask("unseal", key=key, sealed=sealed))["text"])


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

    def connect(self, earlier_relays: Sequence[str] = ()) -> Task[None]:
        """Connect to the table, and listen under its earlier invites too."""
        membership = self._membership
        table = {"secret": membership.invite.secret, "relays": list(membership.invite.relays), "limits": LIMITS}
        secrets, relays = list(membership.earlier_secrets), list(earlier_relays)
        earlier = {"secrets": secrets, "relays": relays, "limits": UNDER_AN_EARLIER_INVITE}
        yield from _ask("connect", run=self.run, key=membership.key, earlier=earlier, **table)

    def disconnect(self) -> None:
        self._effects.request({"do": "live", "request": "disconnect"})

    def send(self, content: Data, enclosed: Sequence[str] = (), secret: str = "") -> None:
        """Sign one line, and send it with any sections that others have signed. `secret` is an earlier invite's."""
        details = {"body": self._body(content), "enclosed": list(enclosed), "secret": secret}
        self._effects.request({"do": "live", "request": "send", **details})

    def sign(self, content: Data, *, and_send: bool) -> Task[str]:
        if not and_send:
            return (yield from sign_text(self._membership.key, self._body(content)))
        return str((yield from _ask("send", body=self._body(content), enclosed=[], secret=""))["line"])

    def wake_in(self, seconds: float) -> None:
        self._effects.request({"do": "live-alarm", "run": self.run, "milliseconds": round(1000 * seconds)})

    def _body(self, content: Data) -> str:
        return lines.write_body(self._membership.campaign, self.run, content)
