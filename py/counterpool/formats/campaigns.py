"""A campaign to and from plain data: whole in a link, or field by field in facts."""

from counterpool.formats.gamedata.naming import identifier
from counterpool.formats.ids import check_id
from counterpool.formats.rules import read_setting, write_setting
from counterpool.play.campaign.campaign import USUAL_HARM, Campaign, Skin
from counterpool.play.campaign.consequences import MAX_CONSEQUENCES, Bearer, Consequence, When
from counterpool.play.facts.entity import Values
from counterpool.play.facts.paths import Group, Path, read_path
from counterpool.validation.checks import MAX_BOXES
from counterpool.validation.fields import Data, Fields, filled

CAMPAIGN_KEYS = "setting words corruption name harm consequences skin"
_CONSEQUENCE_KEYS = "id pool flag track boxes size bearer when"
_MERGED_ROOM = 10


def read_campaign(fields: Fields) -> Campaign:
    """All but its game."""
    return Campaign(
        read_setting(fields),
        fields.flag("corruption"),
        fields.text("name", ""),
        harm=fields.whole("harm", 1, MAX_BOXES, USUAL_HARM),
        consequences=read_consequences(fields),
        skin=fields.member("skin", "skin", Skin, Skin.AUTO),
    )


def write_campaign(campaign: Campaign) -> Data:
    consequences = write_consequences(campaign.consequences)
    return write_setting(campaign.setting) | _plain_choices(campaign) | filled({"consequences": consequences})


def campaign_from_values(values: Values) -> Campaign:
    setting = Fields(values.get("setting", {}), None, "setting").data
    others = {path: value for path, value in values.items() if path != "setting"}
    consequences = [value for path, value in values.items() if read_path(path).group is Group.CONSEQUENCES]
    fields = Fields(others | setting | {"consequences": consequences}, None)
    return read_campaign(fields)._replace(game=fields.read("game", identifier, ""))


def campaign_to_values(campaign: Campaign) -> Values:
    """What is as it comes is left unset, so that having touched a setting never outweighs having chosen one."""
    values = filled({"setting": write_setting(campaign.setting), "game": campaign.game}) | _plain_choices(campaign)
    consequences = write_consequences(campaign.consequences)
    return values | {str(Path(Group.CONSEQUENCES, each["id"])): each for each in consequences}


def _plain_choices(campaign: Campaign) -> Data:
    harm = campaign.harm if campaign.harm != USUAL_HARM else None
    skin = campaign.skin.value if campaign.skin is not Skin.AUTO else None
    return filled({"corruption": campaign.corruption, "name": campaign.name, "harm": harm, "skin": skin})


def read_consequences(fields: Fields) -> tuple[Consequence, ...]:
    listed = fields.tables("consequences", _CONSEQUENCE_KEYS, MAX_CONSEQUENCES * _MERGED_ROOM)
    return tuple(map(_read_consequence, listed))


def write_consequences(consequences: tuple[Consequence, ...]) -> list[Data]:
    return list(map(_write_consequence, consequences))


def _read_consequence(fields: Fields) -> Consequence:
    return Consequence(
        id=fields.read("id", check_id),
        trigger=fields.read("flag" if "flag" in fields else "pool", check_id),
        track=fields.text("track"),
        boxes=fields.whole("boxes", -MAX_BOXES, MAX_BOXES),
        size=fields.whole("size", 1, MAX_BOXES),
        bearer=fields.member("bearer", "bearer", Bearer, Bearer.ROLLER),
        when=fields.member("when", "condition", When, When.ALWAYS),
        is_flag="flag" in fields,
    )


def _write_consequence(consequence: Consequence) -> Data:
    data: Data = {"id": consequence.id, "flag" if consequence.is_flag else "pool": consequence.trigger}
    data |= {"track": consequence.track, "boxes": consequence.boxes, "size": consequence.size}
    if consequence.bearer is not Bearer.ROLLER:
        data["bearer"] = consequence.bearer.value
    if consequence.when is not When.ALWAYS:
        data["when"] = consequence.when.value
    return data
