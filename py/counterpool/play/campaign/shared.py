"""The contents of links that share a campaign's rules, its party or a scene. None has a field for notes."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from counterpool.play.campaign.campaign import MAX_PARTY_IN_A_LINK, Campaign
from counterpool.play.campaign.corruption_history import Levels
from counterpool.play.campaign.requests import Assignments
from counterpool.play.campaign.rulings import SheetNews
from counterpool.play.campaign.scenes import Scene
from counterpool.play.campaign.tracks import Tracks
from counterpool.play.campaign.visibility import PublicOpponent, PublicSetup
from counterpool.play.random_tables.table import MAX_KEPT_TABLES, RandomTable
from counterpool.play.table.rules import Rules
from counterpool.rules.game import Game
from counterpool.validation.aliases import Id, Name, OwnId, Prose
from counterpool.validation.checks import between
from counterpool.validation.schema import BY_HAND, Stored

MAX_STAMP = 10**9  # A device that hears a clock takes it up, and must have room to go on from there.


@dataclass(frozen=True)
class SharedCampaign:
    game: Game
    settings: Campaign
    id: str = ""  # which links of format 1 lack

    @property
    def rules(self) -> Rules:
        return Rules(self.game, self.settings.setting)


class Member(NamedTuple):
    """A summary of one character. `levels` are their corruption levels, in a game that has corruption."""

    origin: Id
    name: Name
    tracks: Tracks = ()
    levels: Annotated[Levels | None, Stored(inline=True)] = None
    owes: Annotated[int, between(0, MAX_STAMP)] = 0

    @property
    def has_fallen(self) -> bool:
        return self.levels is not None and not self.levels.kept


@dataclass(frozen=True)
class SharedParty:
    campaign: Annotated[SharedCampaign, BY_HAND]
    members: Annotated[tuple[Member, ...], Stored(limit=MAX_PARTY_IN_A_LINK, missing=())]


class LatestRounds(NamedTuple):
    """The latest of a scene's rounds. Each row is a round's number, and what came of it for each of the `names`."""

    names: tuple[str, ...] = ()
    rows: tuple[tuple[int, tuple[str, ...]], ...] = ()


@dataclass(frozen=True)
class SharedScene:
    """A scene as a link carries it.

    With a `call`, it asks everyone for that round's roll against the foe that it is `facing`, unless `each`
    says otherwise.
    """

    party: SharedParty
    id: str
    scene: Scene
    foes: tuple[tuple[str, PublicOpponent], ...]
    rounds: LatestRounds
    facing: str = ""
    call: int = 0
    news: tuple[SheetNews, ...] = ()
    foes_roll: str = ""
    clocks: Tracks = ()  # the campaign's
    each: Assignments = ()

    @property
    def faced(self) -> PublicOpponent | None:
        foe = dict(self.foes).get(self.facing)
        return foe and PublicOpponent(foe.using(self.foes_roll))

    @property
    def campaign(self) -> SharedCampaign:
        return self.party.campaign

    @property
    def for_players(self) -> "NewsForPlayers":
        return NewsForPlayers(self.scene.stamp, self.news, self.campaign.id)


class SharedTable(NamedTuple):
    """A random table, with the `others` that a roll on it can reach."""

    table: RandomTable
    others: Annotated[tuple[RandomTable, ...], Stored(limit=MAX_KEPT_TABLES)] = ()
    drawn: Prose = ""  # a result that was rolled on a wiki's page

    @property
    def tables(self) -> tuple[RandomTable, ...]:
        return (self.table, *self.others)


class NewsForPlayers(NamedTuple):
    """The rulings and acknowledgements that a link brings from a campaign, as of the game master's clock `stamp`."""

    stamp: Annotated[int, between(0, MAX_STAMP)] = 0
    news: Annotated[tuple[SheetNews, ...], Stored(limit=MAX_PARTY_IN_A_LINK)] = ()
    campaign: OwnId = ""


@dataclass(frozen=True)
class Challenge:
    """A roll request outside any scene, as a link has it."""

    setup: PublicSetup
    for_players: NewsForPlayers = NewsForPlayers()  # noqa: RUF009 (A named tuple cannot change.)
