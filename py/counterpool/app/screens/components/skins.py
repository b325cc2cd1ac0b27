"""Choosing the skin for what came by link, which is the one that it was played in."""

from counterpool.formats.links.link_content import LinkContent, SharedCharacter
from counterpool.formats.links.replies import Reply
from counterpool.play.campaign.campaign import Skin
from counterpool.play.campaign.shared import SharedCampaign, SharedParty, SharedScene
from counterpool.play.table.roll import Roll


def skin_of(content: LinkContent) -> Skin | None:
    """The skin of a link's content, or None if the link names none or is laid out on the table."""
    match content:
        case SharedScene():
            return skin_of(content.party)
        case SharedParty():
            return skin_of(content.campaign)
        case SharedCampaign(_, settings):
            return settings.skin.in_setting(settings.setting)
        case SharedCharacter(rules, _):
            return Skin.AUTO.in_setting(rules.setting)
        case Reply():
            return skin_of(content.roll)
        case Roll():
            return Skin.AUTO.in_setting(content.setup.rules.setting)
    return None
