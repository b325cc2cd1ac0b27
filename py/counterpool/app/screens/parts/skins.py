"""What came by link is shown in the skin that it was played in."""

from counterpool.formats.links.parcels import Parcel, SharedCharacter
from counterpool.formats.links.replies import Reply
from counterpool.play.campaign import Skin
from counterpool.play.roll import Roll
from counterpool.play.shared import SharedCampaign, SharedParty, SharedScene


def skin_of(parcel: Parcel) -> Skin | None:
    """None where the link says nothing of it, or is laid out on the table."""
    match parcel:
        case SharedScene():
            return skin_of(parcel.party)
        case SharedParty():
            return skin_of(parcel.campaign)
        case SharedCampaign(_, settings):
            return settings.skin.in_setting(settings.setting)
        case SharedCharacter(rules, _):
            return Skin.AUTO.in_setting(rules.setting)
        case Reply():
            return skin_of(parcel.roll)
        case Roll():
            return Skin.AUTO.in_setting(parcel.setup.rules.setting)
    return None
