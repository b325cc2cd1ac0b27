"""Scenes, their opponents and a roll's place among them, to and from plain data."""

from counterpool.formats.campaigns import read_consequences, write_consequences
from counterpool.formats.gamedata.naming import identifier
from counterpool.formats.ids import MAX_CLOCK, check_id
from counterpool.formats.tracks import tracks_from_values, tracks_to_values
from counterpool.play.campaign.campaign import MAX_PARTY
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.scenes import MAX_ROUND, RollContext, Scene
from counterpool.play.facts.entity import Values
from counterpool.validation import checks
from counterpool.validation.fields import Data, Fields, filled


def scene_from_values(values: Values) -> Scene:
    fields = Fields(values, None)
    made, begun, ended, stamp = (fields.whole(key, 0, MAX_CLOCK, 0) for key in ("made", "begun", "ended", "stamp"))
    return Scene(
        name=fields.text("name"),
        campaign=fields.read("campaign", check_id),
        made=made,
        begun=begun,
        ended=ended,
        about=fields.text("about", "", checks.MAX_PROSE),
        called=fields.whole("called", 0, MAX_ROUND, 0),
        tracks=tracks_from_values(values),
        stamp=stamp,
        knows=fields.each("knows", MAX_PARTY, check_id),
    )


def scene_to_values(scene: Scene) -> Values:
    return filled(scene._asdict() | {"tracks": None, "knows": list(scene.knows)}) | tracks_to_values(scene.tracks)


def opponent_from_values(values: Values) -> Opponent:
    fields = Fields(values, None)
    return Opponent(
        name=fields.text("name"),
        game=fields.read("game", identifier),
        number=read_opposing_number(fields),
        fixed=fields.flag("fixed"),
        tracks=tracks_from_values(values),
        campaign=fields.read("campaign", check_id, ""),
        scene=fields.read("scene", check_id, ""),
        place=fields.whole("place", 0, MAX_CLOCK, 0),
        is_hidden=fields.flag("hidden"),
    )


def read_opposing_number(fields: Fields) -> int:
    return fields.whole("number", -checks.MAX_SETTING, checks.MAX_SETTING)


def opponent_to_values(opponent: Opponent) -> Values:
    values = {"name": opponent.name, "game": opponent.game, "number": opponent.number, "fixed": opponent.fixed}
    whereabouts = filled({"campaign": opponent.campaign, "scene": opponent.scene, "place": opponent.place})
    return values | whereabouts | filled({"hidden": opponent.is_hidden}) | tracks_to_values(opponent.tracks)


def read_context(fields: Fields) -> RollContext:
    campaign, scene, foe = (fields.read(key, check_id, "") for key in ("campaign", "scene", "foe"))
    call = fields.whole("call", 0, MAX_ROUND, 0)
    return RollContext(
        campaign, scene, foe, call, fields.flag("conflict"), read_consequences(fields), fields.flag("posted")
    )


def write_context(context: RollContext) -> Data:
    return filled(
        {
            "campaign": context.campaign,
            "scene": context.scene,
            "foe": context.foe,
            "call": context.call,
            "conflict": context.is_conflict,
            "consequences": write_consequences(context.consequences),
            "posted": context.is_posted,
        }
    )
