"""The ready-made settings, which rename the founding games' pools."""

from counterpool.play.campaign.campaign import Skin
from counterpool.play.table.rules import Preset, Setting, Wording
from counterpool.rules.game import Game

PRESET_NAMES = {Preset.PLAIN: "Plain", Preset.NOIR: "Noir", Preset.PULP: "Pulp fantasy", Preset.OWN: "Our own words"}
SKIN_NAMES = {Skin.AUTO: "As the setting", Skin.FELT: "Green felt", Skin.NOIR: "Film noir", Skin.PULP: "Pulp cover"}
PRESETS = {
    Preset.NOIR: (
        Wording("order", "Good cop", "You did it by the book.", "You went by the book, and it was not enough."),
        Wording("stat", "Instinct", "You were simply good at the job.", "Your gut was wrong this time."),
        Wording("chaos", "Bad cop", "You crossed a line to get there.", "You crossed a line, and for nothing."),
        Wording("pain", "Heat", "The city made you pay.", "The city beat you, and made you pay."),
        Wording("success", "Breaks"),
        Wording("failure", "Trouble"),
    ),
    Preset.PULP: (
        Wording("order", "Law", "Oath, training and the old gods carried the day.", "You kept your oath, in vain."),
        Wording("stat", "Prowess", "Sinew and wit decided it.", "Sinew and wit fell short."),
        Wording("chaos", "Chaos", "Dark powers answered, and they will remember.", "Dark powers heard, and laughed."),
        Wording("pain", "Doom", "The deed was paid for in blood.", "You bled, and the deed is still undone."),
        Wording("success", "Glory"),
        Wording("failure", "Peril"),
    ),
}


def preset_for(preset: Preset, game: Game) -> Setting:
    return Setting(preset, tuple(wording for wording in PRESETS.get(preset, ()) if wording.pool in game.pool_ids))
