"""Summary cards for a party or a scene, whether it is on this device or came by link."""

from typing import NamedTuple

from counterpool.app.screens.components.tables import ShownTable, tabulate
from counterpool.app.storage.library import Library
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.corruption import price_in
from counterpool.play.campaign.corruption_history import Levels
from counterpool.play.campaign.shared import Member, SharedParty, SharedScene
from counterpool.play.campaign.tracks import Tracks, worth_listing
from counterpool.rules.game import Game
from counterpool.words import summaries


class PoolLevel(NamedTuple):
    name: str
    colour: str
    level: int


class MemberSummary(NamedTuple):
    member: Member
    ends: list[PoolLevel]  # the two pools that corruption moves


class FoeSummary(NamedTuple):
    name: str
    strength: str
    tracks: Tracks


class SceneCard(NamedTuple):
    about: str
    status: str
    foes: list[FoeSummary]
    tracks: Tracks
    rounds: ShownTable | None


def member_of(library: Library, character_id: str, sheet: Character, game: Game) -> Member:
    price = price_in(game)
    levels = Levels(*(end.level(sheet) for end in price)) if price and price.loses.on(sheet) else None
    owes = len(library.world.debts_of(character_id))
    return Member(sheet.origin or character_id, sheet.name, worth_listing(sheet.tracks), levels, owes)


def member_summary(member: Member, game: Game) -> MemberSummary:
    ends = zip(price_in(game) or (), member.levels or (), strict=False)
    return MemberSummary(member, [PoolLevel(end.name, game.pool(end.pool).colour, level) for end, level in ends])


def party_card(party: SharedParty) -> list[MemberSummary]:
    return [member_summary(member, party.campaign.rules.shown) for member in party.members]


def scene_card(shared: SharedScene) -> SceneCard:
    rules, scene = shared.campaign.rules, shared.scene
    return SceneCard(
        about=scene.about,
        status="This scene is over." if scene.ended else summaries.call_line(shared),
        foes=[FoeSummary(foe.name, summaries.strengths(foe, rules), foe.tracks) for _, foe in shared.foes],
        tracks=(*scene.tracks, *shared.clocks),
        rounds=tabulate(summaries.rounds_grid(shared.rounds)) if shared.rounds.rows else None,
    )
