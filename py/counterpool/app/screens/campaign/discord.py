"""A campaign's Discord settings: connecting a webhook, choosing what is posted, and posts that need a decision."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.discord.queue import PostQueue
from counterpool.app.discord.status import EXPOSED, FAULTS, DiscordStatus
from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import BridgeRequest, Task
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.components.choices import current_name
from counterpool.app.services.campaigns import CampaignService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.formats.discord import posts, protocol
from counterpool.formats.discord.protocol import Outcome
from counterpool.formats.discord.stored import DiscordSettings, Failure, Fault, QueuedPost
from counterpool.formats.discord.webhook import Destination, read_webhook
from counterpool.formats.ids import id_of
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data
from counterpool.words.numbers import count
from counterpool.words.times import when

LABELS_LISTED = 6
SWITCHES = ("is_on", "posts_requests", "posts_tables", "is_in_invites")


class HeldPosts(NamedTuple):
    """The posts that wait for the user for one reason."""

    id: str
    reason: str
    labels: list[tuple[str, str]]  # each with its time
    more: int
    is_old: bool
    is_lost: bool


@dataclass(frozen=True)
class DiscordView(View):
    template = "screens/campaign/discord.html"
    campaign: str
    settings: DiscordSettings
    is_a_player: bool
    is_connected: bool
    warning: str
    waiting: int
    delay: str
    held: list[HeldPosts]


def view(library: Library, current: CurrentTable, queue: PostQueue, status: DiscordStatus) -> DiscordView:
    campaign_id = current.campaign_id
    settings = library.discord.settings(campaign_id)
    return DiscordView(
        campaign=current_name(current) if campaign_id else "",
        settings=settings,
        is_a_player=current.campaign.came_by_link or library.memberships.as_player(campaign_id) is not None,
        is_connected=queue.is_connected(campaign_id),
        warning=settings.refusal or (EXPOSED if settings.is_exposed else ""),
        waiting=status.waiting(campaign_id),
        delay=status.delay(campaign_id),
        held=[_held_posts(failure, group) for failure, group in queue.held(campaign_id).items()],
    )


def _held_posts(failure: Failure, group: dict[str, QueuedPost]) -> HeldPosts:
    labels = list({each.subject: (each.label, when(each.time)) for each in group.values()}.values())
    return HeldPosts(
        id=_id_of(failure),
        reason=failure.cause or FAULTS[failure.fault],
        labels=labels[:LABELS_LISTED],
        more=len(labels[LABELS_LISTED:]),
        is_old=failure.fault is Fault.OLD,
        is_lost=failure.fault is Fault.LOST,
    )


def _id_of(failure: Failure) -> str:
    return id_of(failure.fault.value + failure.cause)


@action
def show(ui: Ui, current: CurrentTable, subject: str) -> None:
    """Open the settings of the campaign that a notice is about."""
    if subject != current.campaign_id:
        current.play_campaign(subject)
    ui.go(Route.DISCORD)


@action
def connect(ui: Ui, library: Library, campaign_service: CampaignService, queue: PostQueue, address: str) -> None:
    webhook = read_webhook(address)
    if library.store.database.is_blocked:
        raise CounterpoolError("Posting to Discord needs this browser’s storage, which is not working.")
    campaign_id = campaign_service.ensure()

    def use_it() -> None:
        settings = library.discord.settings(campaign_id)
        known = settings.webhook
        if known != webhook:
            is_exposed = settings.is_exposed and known is not None and known.token == webhook.token
            settings = settings._replace(destination=Destination(webhook, ui.now()), is_exposed=is_exposed)
        library.discord.save(campaign_id, settings._replace(is_on=True, refusal=""))
        _queue_a_test(ui, queue, campaign_id)

    def use_it_unless_refused() -> Task[None]:
        if protocol.read_answer((yield BridgeRequest(protocol.look_up(webhook)))).outcome is Outcome.WEBHOOK_REFUSED:
            raise CounterpoolError("Discord has no webhook at that address, so the one in use stays. Copy it again.")
        use_it()

    if queue.can_post(campaign_id):
        ui.jobs.begin("connect", use_it_unless_refused())
    else:
        use_it()


@action
def test(ui: Ui, current: CurrentTable, queue: PostQueue) -> None:
    _queue_a_test(ui, queue, current.campaign_id)


def _queue_a_test(ui: Ui, queue: PostQueue, campaign_id: str) -> None:
    queue.add_text(campaign_id, "A test message", [posts.TEST])
    ui.effects.announce("Sending a test message.")


@action
def switch(library: Library, current: CurrentTable, queue: PostQueue, setting: str, value: bool) -> None:
    settings = library.discord.settings(current.campaign_id)
    if settings.destination is None:
        raise CounterpoolError("Connect a webhook first.")
    change: Data = {checks.choice(setting, "setting", SWITCHES): value}
    library.discord.save(current.campaign_id, settings._replace(**change))
    queue.wake()


@action
def keep_webhook(library: Library, current: CurrentTable) -> None:
    """Stop warning that someone who was removed may have the webhook."""
    library.discord.save(current.campaign_id, library.discord.settings(current.campaign_id)._replace(is_exposed=False))


@action
def disconnect(ui: Ui, library: Library, current: CurrentTable, status: DiscordStatus) -> None:
    unsent = f", and {count(waiting, 'unsent post')}" if (waiting := status.waiting(current.campaign_id)) else ""
    library.discord.disconnect(current.campaign_id)
    ui.say(f"This device has forgotten the webhook{unsent}. It works for others until it is deleted in Discord.")


@action
def decide(library: Library, current: CurrentTable, queue: PostQueue, held: str, send: bool = False) -> None:
    """Send or discard the posts that are held for one reason."""
    groups = {_id_of(failure): group for failure, group in queue.held(current.campaign_id).items()}
    for key, queued in groups.get(held, {}).items():
        if send:
            queue.send_anyway(key, queued)
        else:
            library.discord.remove(key)


SCREEN = Screen(view)
