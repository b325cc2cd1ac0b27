"""The example characters that come with some of the built-in games."""

from counterpool.formats.catalog import example_data
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.sheet_values import with_declared_tracks
from counterpool.rules.game import Game
from counterpool.validation import schema
from counterpool.validation.schema import Medium


def built_in_examples(game: Game) -> list[Character]:
    """A built-in game's examples, which suit its house rules too."""
    listed = example_data(game.based_on or game.id)
    rules = game.sheet
    if not listed:
        return []
    sheets = (schema.read(Character, data | {"game": game.id}, Medium.RECORD) for data in listed)
    return [with_declared_tracks(sheet, rules) for sheet in sheets]
