"""A shared campaign, party or scene, to and from the plain data in its link."""

from counterpool.formats.campaigns import CAMPAIGN_KEYS, read_campaign, write_campaign
from counterpool.formats.ids import check_id, check_own_id
from counterpool.formats.rules import read_real_game, write_game
from counterpool.formats.scenes import read_opposing_number
from counterpool.formats.tracks import read_tracks, write_tracks
from counterpool.play.campaign.campaign import MAX_PARTY
from counterpool.play.campaign.corruption_history import Levels
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.scenes import MAX_FOES, MAX_ROUND, Scene
from counterpool.play.campaign.shared import LatestRounds, Member, SharedCampaign, SharedParty, SharedScene
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.validation.fields import Data, Fields, filled

MAX_STAMP = 10**9  # A device that hears a clock takes it up, and must have room to go on from there.
ROUNDS_IN_A_LINK = 6


def campaign_to_data(shared: SharedCampaign) -> Data:
    return {"game": write_game(shared.game)} | write_campaign(shared.settings) | filled({"id": shared.id})


def campaign_from_data(data: object) -> SharedCampaign:
    fields = Fields(data, f"game id {CAMPAIGN_KEYS}")
    return SharedCampaign(
        fields.read("game", read_real_game), read_campaign(fields), fields.read("id", check_own_id, "")
    )


def party_to_data(shared: SharedParty) -> Data:
    return {"campaign": campaign_to_data(shared.campaign), **filled({"members": list(map(_member, shared.members))})}


def party_from_data(data: object) -> SharedParty:
    return _read_party(Fields(data, "campaign members"))


def scene_to_data(shared: SharedScene) -> Data:
    scene, rounds = shared.scene, shared.rounds
    told = {
        "id": shared.id,
        "name": scene.name,
        "about": scene.about,
        "stamp": scene.stamp,
        "ended": bool(scene.ended),
        "tracks": write_tracks(scene.tracks),
        "foes": [_foe(key, foe) for key, foe in shared.foes],
        "facing": shared.facing,
        "call": shared.call,
        "names": list(rounds.names),
        "rounds": [{"round": number, "results": list(results)} for number, results in rounds.rows],
    }
    return party_to_data(shared.party) | filled(told)


def scene_from_data(data: object) -> SharedScene:
    fields = Fields(data, "campaign members id name about stamp ended tracks foes facing call names rounds")
    party, scene_id, stamp = _read_party(fields), fields.read("id", check_own_id), fields.whole("stamp", 1, MAX_STAMP)
    if not party.campaign.id:
        raise fields.error("campaign", "A scene’s campaign has an id.")
    scene = Scene(
        name=fields.text("name"),
        campaign=party.campaign.id,
        ended=stamp if fields.flag("ended") else 0,
        about=fields.text("about", "", checks.MAX_PROSE),
        tracks=read_tracks(fields),
        stamp=stamp,
        knows=tuple(member.origin for member in party.members),
    )
    listed = fields.tables("foes", "id name number fixed tracks", MAX_FOES)
    foes = {
        foe.read("id", check_own_id): _read_foe(foe, party.campaign.game)._replace(scene=scene_id, place=place)
        for place, foe in enumerate(listed, 1)
    }
    facing, call = fields.choice("facing", "opponent", foes, ""), fields.whole("call", 0, MAX_ROUND, 0)
    return SharedScene(party, scene_id, scene, tuple(foes.items()), _read_rounds(fields), facing, call)


def _read_party(fields: Fields) -> SharedParty:
    members = fields.tables("members", "origin name tracks kept lost owes", MAX_PARTY)
    return SharedParty(fields.read("campaign", campaign_from_data), tuple(map(_read_member, members)))


def _member(member: Member) -> Data:
    levels = member.levels._asdict() if member.levels else {}
    told = {"origin": member.origin, "name": member.name, "tracks": write_tracks(member.tracks), "owes": member.owes}
    return filled(told) | levels


def _read_member(fields: Fields) -> Member:
    levels = Levels(fields.whole("kept"), fields.whole("lost")) if "kept" in fields else None
    owes = fields.whole("owes", 0, MAX_STAMP, 0)
    return Member(fields.read("origin", check_id), fields.text("name"), read_tracks(fields), levels, owes)


def _foe(foe_id: str, foe: Opponent) -> Data:
    rest = filled({"fixed": foe.fixed, "tracks": write_tracks(foe.tracks)})
    return {"id": foe_id, "name": foe.name, "number": foe.number} | rest


def _read_foe(fields: Fields, game: Game) -> Opponent:
    return Opponent(
        fields.text("name"), game.id, read_opposing_number(fields), fields.flag("fixed"), read_tracks(fields)
    )


def _read_rounds(fields: Fields) -> LatestRounds:
    def texts(table: Fields, key: str) -> tuple[str, ...]:
        return table.each(key, MAX_PARTY, lambda value: checks.text(value, "This", checks.MAX_PROSE))

    names = texts(fields, "names")
    listed = fields.tables("rounds", "round results", ROUNDS_IN_A_LINK)
    rows = tuple((row.whole("round", 1, MAX_ROUND), texts(row, "results")) for row in listed)
    if any(len(results) != len(names) for _, results in rows):
        raise fields.error("rounds", "Each round has a result for each name.")
    return LatestRounds(names, rows)
