"""Putting what a link carries on the table. Nothing is saved until the user changes something."""

from dataclasses import replace

from counterpool.app.state import App
from counterpool.formats.links import link_content, plain
from counterpool.formats.tables import table_from_data
from counterpool.play.table import derive, from_link
from counterpool.play.table.parts import Table
from counterpool.play.table.roll import Roll
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.rules.pools import PLAYER

RESULT = "ui.result"


def read_setup(app: App, params: plain.Params) -> Setup:
    setup = plain.read_setup(params, _games_for(app, params))
    return setup if setup.is_notation else replace(setup, rules=app.library.rules(setup.rules.game))


def _games_for(app: App, params: plain.Params) -> list[Game]:
    """The games that a plain link may mean: the one it names, or else all, with those that compare hits first."""
    if plain.NOTATION in params or "game.rules" in params:
        return []
    named = app.library.find(params["game"]) if "game" in params else None
    return [named] if named else sorted(app.library.all_games(), key=lambda game: not game.compares_hits)


def _table_for(app: App, setup: Setup) -> Table:
    """Notation is picked up at the table of whatever game is being played."""
    return app.table if setup.is_notation else app.hand.saved_for(setup.rules.game)


def lay_out_plain(app: App, params: plain.Params) -> None:
    """If a plain link gives the saved set-up's numbers, it is that set-up, and its names come back too."""
    setup = read_setup(app, params)
    saved = _table_for(app, setup)
    names_no_player = not any(parameter.id in params for parameter in setup.game.parameters_of(PLAYER))
    if setup.is_opponent and names_no_player:
        table = from_link.faced(saved, setup)
    elif plain.setup_params(derive.setup_of(saved, app.library)) == plain.setup_params(setup) and not setup.stat:
        table = saved
    else:
        table = from_link.laid_out(saved, setup)
    app.hand.show(table)
    app.show_roll("")


def lay_out(app: App, setup: Setup) -> None:
    """A set-up comes as it is. A challenge or an opponent is faced with what the player has."""
    mine = _table_for(app, setup)
    if setup.rules.setting.words:
        mine = mine._replace(rules=setup.rules, linked_setting=True)
    is_to_face = setup.is_opponent or (setup.challenge and not setup.has_roller)
    app.hand.show(from_link.faced(mine, setup) if is_to_face else from_link.laid_out(mine, setup))
    app.show_roll("")


def result_in(params: plain.Params) -> Roll | None:
    """A roll that was made in an embed, to be shown at the table. It goes into no log."""
    content = link_content.open_link(params[RESULT]) if RESULT in params else None
    return content if isinstance(content, Roll) and not content.missing else None


def return_to(app: App, data: object, lineage: str) -> bool:
    """Go to an entry of the browser's history. Says whether its table took the place of the one in hand.

    Back undoes following a link or changing the game. It never undoes what the user has chosen or spent since.
    """
    then = table_from_data(data)
    now = app.hand.saved_for(app.hand.up_to_date(then).game)
    if lineage != app.hand.lineage:
        app.hand.show(then._replace(rollers={**then.rollers, **now.rollers, then.roller_id: then.roller}), lineage)
    elif now.game != app.game:
        app.hand.show(now, lineage)
    else:
        return False
    return True
