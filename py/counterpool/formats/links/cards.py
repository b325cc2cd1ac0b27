"""A shared campaign, party or scene, to and from the plain data in its link."""

from functools import partial

from counterpool.formats.rules import read_real_game, read_setting, write_game, write_setting
from counterpool.play.campaign.campaign import MAX_PARTY_IN_A_LINK, Campaign
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.requests import Assignments
from counterpool.play.campaign.scenes import MAX_FOES, MAX_ROUND, Scene
from counterpool.play.campaign.shared import (
    MAX_STAMP,
    LatestRounds,
    NewsForPlayers,
    SharedCampaign,
    SharedParty,
    SharedScene,
)
from counterpool.play.campaign.tracks import Tracks
from counterpool.play.campaign.visibility import PublicOpponent
from counterpool.validation import checks, schema
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields, filled
from counterpool.validation.identifiers import check_own_id
from counterpool.validation.schema import Medium

ROUNDS_IN_A_LINK = 6
_SCENE_KEYS = (
    "campaign",
    "id",
    "ended",
    "foes",
    "facing",
    "foes-roll",
    "clocks",
    "each",
    "call",
    "names",
    "rounds",
    "news",
)


def campaign_keys() -> list[str]:
    return ["setting", "words", *schema.keys(Campaign)]


def read_campaign(fields: Fields) -> Campaign:
    return schema.read_part(Campaign, fields, setting=read_setting(fields))


def campaign_to_data(shared: SharedCampaign) -> Data:
    choices = write_setting(shared.settings.setting) | schema.write(shared.settings, Medium.LINK)
    return {"game": write_game(shared.game)} | choices | filled({"id": shared.id})


def campaign_from_data(data: object) -> SharedCampaign:
    fields = Fields(data, ["game", "id", *campaign_keys()])
    game, campaign_id = fields.read("game", read_real_game), fields.read("id", check_own_id, "")
    return SharedCampaign(game, read_campaign(fields), campaign_id)


def party_to_data(shared: SharedParty) -> Data:
    if (size := len(shared.members)) > MAX_PARTY_IN_A_LINK:
        raise CounterpoolError(f"The party has {size:,} characters, and a link holds {MAX_PARTY_IN_A_LINK}.")
    return {"campaign": campaign_to_data(shared.campaign)} | schema.write(shared, Medium.LINK)


def party_from_data(data: object) -> SharedParty:
    return _read_party(Fields(data, ["campaign", *schema.keys(SharedParty)]))


def scene_to_data(shared: SharedScene) -> Data:
    carried = {
        "id": shared.id,
        "ended": bool(shared.scene.ended),
        "foes": [{"id": foe_id} | schema.write(foe, Medium.LINK) for foe_id, foe in shared.foes],
        "facing": shared.facing,
        "foes-roll": shared.foes_roll,
        "clocks": [schema.write(clock, Medium.LINK) for clock in shared.clocks],
        "each": [schema.write(theirs, Medium.LINK) for theirs in shared.each],
        "call": shared.call,
        "names": list(shared.rounds.names),
        "rounds": [{"round": number, "results": list(results)} for number, results in shared.rounds.rows],
    }
    return party_to_data(shared.party) | schema.write(shared.scene, Medium.LINK) | _news(shared) | filled(carried)


def scene_from_data(data: object) -> SharedScene:
    fields = Fields(data, [*_SCENE_KEYS, *schema.keys(SharedParty), *schema.keys(Scene)])
    party, scene_id, stamp = _read_party(fields), fields.read("id", check_own_id), fields.whole("stamp", 1, MAX_STAMP)
    if not party.campaign.id:
        raise fields.error("campaign", "A scene’s campaign has an id.")
    ended = stamp if fields.flag("ended") else 0
    knows = tuple(member.origin for member in party.members)
    scene = schema.read_part(Scene, fields, campaign=party.campaign.id, ended=ended, knows=knows)
    game_id = party.campaign.game.id
    foes = {}
    for place, foe in enumerate(fields.tables("foes", ["id", *schema.keys(Opponent)], MAX_FOES), 1):
        foe_id = foe.read("id", check_own_id)
        foes[foe_id] = PublicOpponent(schema.read_part(Opponent, foe, game=game_id, scene=scene_id, place=place))
    facing, call = fields.choice("facing", "opponent", foes, ""), fields.whole("call", 0, MAX_ROUND, 0)
    news = schema.read(NewsForPlayers, {"news": fields.data.get("news", [])}, Medium.LINK).news
    foes_roll, clocks = fields.text("foes-roll", ""), fields.read("clocks", partial(schema.read_as, Tracks), ())
    rounds = _read_rounds(fields)
    each: Assignments = fields.read("each", partial(schema.read_as, Assignments), ())
    if any(theirs.foe not in ("", *foes) for theirs in each):
        raise fields.error("each", "A character’s target is one of the scene’s opponents.")
    return SharedScene(party, scene_id, scene, tuple(foes.items()), rounds, facing, call, news, foes_roll, clocks, each)


def _read_party(fields: Fields) -> SharedParty:
    return schema.read_part(SharedParty, fields, campaign=fields.read("campaign", campaign_from_data))


def _read_rounds(fields: Fields) -> LatestRounds:
    def texts(table: Fields, key: str) -> tuple[str, ...]:
        return table.each(key, MAX_PARTY_IN_A_LINK, checks.up_to(checks.MAX_PROSE))

    names = texts(fields, "names")
    listed = fields.tables("rounds", "round results", ROUNDS_IN_A_LINK)
    rows = tuple((row.whole("round", 1, MAX_ROUND), texts(row, "results")) for row in listed)
    if any(len(results) != len(names) for _, results in rows):
        raise fields.error("rounds", "Each round has a result for each name.")
    return LatestRounds(names, rows)


def _news(shared: SharedScene) -> Data:
    return schema.write(NewsForPlayers(news=shared.news), Medium.LINK)
