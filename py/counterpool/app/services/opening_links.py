"""Putting what a link carries on the table. Nothing is saved until the user changes something."""

from dataclasses import replace

from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.formats.links import link_content, plain
from counterpool.formats.tables import table_from_data
from counterpool.play.table import derive, from_link
from counterpool.play.table.parts import Table
from counterpool.play.table.roll import Roll
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.rules.pools import PLAYER


def read_setup(library: Library, current: CurrentTable, params: plain.Params) -> Setup:
    setup = plain.read_setup(params, _games_for(library, params))
    return setup if setup.is_notation else replace(setup, rules=current.rules_for(setup.rules.game))


def _games_for(library: Library, params: plain.Params) -> list[Game]:
    """The games that a plain link may mean: the one it names, or else all, with those that compare hits first."""
    if plain.NOTATION in params or "game.rules" in params:
        return []
    named = library.games.find(params["game"]) if "game" in params else None
    return [named] if named else sorted(library.games.all(), key=lambda game: not game.compares_hits)


def _table_for(current: CurrentTable, setup: Setup) -> Table:
    """The table on which a set-up is laid out: its game's or, for notation, that of the game being played."""
    return current.table if setup.is_notation else current.saved_for(setup.rules.game.basic)


def lay_out_plain(library: Library, current: CurrentTable, params: plain.Params) -> None:
    """Put a plain link's set-up on the table. If it has the saved set-up's numbers, that is shown, with its names."""
    setup = read_setup(library, current, params)
    saved = _table_for(current, setup)
    names_no_player = not any(parameter.id in params for parameter in setup.game.parameters_of(PLAYER))
    if setup.is_opponent and names_no_player:
        table = from_link.with_linked_opposition(saved, setup)
    elif plain.setup_params(derive.setup_of(saved, library)) == plain.setup_params(setup) and not setup.stat:
        table = saved
    else:
        table = from_link.with_linked_setup(saved, setup)
    current.show(table)
    current.show_roll("")


def lay_out(current: CurrentTable, setup: Setup, campaign_id: str = "") -> None:
    """Put a set-up on the table as it is. A challenge or an opponent is instead faced with the player's own dice."""
    mine = _table_for(current, setup)
    if campaign_id:  # A challenge is answered in the campaign that it came from, if this device has joined that.
        mine = mine._replace(campaign=campaign_id)
    if setup.rules.setting.words:
        mine = mine._replace(rules=setup.rules._replace(game=setup.rules.game.basic), linked_setting=True)
    is_to_face = setup.is_opponent or (setup.challenge and not setup.has_roller)
    current.show(
        from_link.with_linked_opposition(mine, setup) if is_to_face else from_link.with_linked_setup(mine, setup)
    )
    current.show_roll("")


def result_in(params: plain.Params) -> Roll | None:
    """A roll that was made in an embed, to be shown at the table. It goes into no log."""
    content = link_content.open_link(params[plain.RESULT]) if plain.RESULT in params else None
    return content if isinstance(content, Roll) and not content.missing else None


def return_to(current: CurrentTable, data: object, lineage: str) -> bool:
    """Go to an entry of the browser's history, and return whether its table replaced the current one.

    Back undoes following a link or changing the game. It never undoes what the user has chosen or spent since.
    """
    then = table_from_data(data)
    now = current.saved_for(current.up_to_date(then).game)
    if lineage != current.lineage:
        rollers = {**then.rollers, **now.rollers, then.roller_id: then.roller}
        # A campaign that was made since has taken in all that the table had.
        current.show(then._replace(rollers=rollers, campaign=then.campaign or now.campaign), lineage)
    elif now.game != current.game:
        current.show(now, lineage)
    else:
        return False
    return True
