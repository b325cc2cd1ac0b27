"""The HTML pages, prerendered by the app itself."""

from typing import Any

from counterpool.app.runtime import rendering
from counterpool.app.runtime.jobs import Jobs
from counterpool.app.screens.components.dice import display_of, explain
from counterpool.app.screens.components.forecast import forecast
from counterpool.app.shell.app import App
from counterpool.app.shell.program import AppProgram
from counterpool.formats.catalog import built_in, founding_games, list_games
from counterpool.formats.discord import webhook
from counterpool.formats.links import plain
from counterpool.formats.typed import read_dice
from counterpool.play.table.roll import Roll, Throw
from counterpool.play.table.rules import Preset, Rules
from counterpool.play.table.setup import Setup
from counterpool.words.rulebook import band
from counterpool.words.settings import PRESETS, preset_for
from sitebuild import manual
from sitebuild.files import Files
from sitebuild.licences import works

POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; worker-src 'self' blob:; "
    "style-src 'self'; font-src 'self'; img-src 'self' data:; manifest-src 'self'; frame-src 'self'; "
    "base-uri 'none'; form-action 'none'"
)
APP_POLICY = POLICY.replace("connect-src 'self'", f"connect-src 'self' {webhook.API}webhooks/")
WORKED_EXAMPLES = {"fringe": "1 2 3 3 4 5 against 2 2 6", "order-chaos": "3 4 2 / 1 6 3 / 6 1 against 2 1 3 4 3"}


def pages(**site: object) -> Files:
    def page(name: str, template: str = "", **variables: Any) -> tuple[str, bytes]:
        return name, rendering.render(f"pages/{template or name}", **{"policy": POLICY, **site, **variables}).encode()

    first, *others = founding_games()
    other_tables = {game: _table(game)["screen"] for game in others}
    return dict(
        [
            page(
                "index.html",
                policy=APP_POLICY,
                regions=_table(first),
                other_tables=other_tables,
                games=still_card_games(),
            ),
            page("embed.html", games=still_card_games()),
            page("wiki.html"),
            page("adventure.html"),
            *(page(name, "manual.html", manual=each) for name, each in manual.pages().items()),
            page("licences.html", works=works()),
            *(page(f"rules-{game}.html", **_worked_example(game)) for game in founding_games()),
        ]
    )


def _settle(jobs: Jobs) -> None:
    while jobs.work():
        pass


def _table(game_id: str) -> dict[str, str]:
    app = App()
    app.current.show(app.current.saved_for(built_in(game_id)))
    program = AppProgram(app)
    program.page()  # This starts the work on the odds.
    _settle(app.ui.jobs)
    return program.page()


def _worked_example(game_id: str) -> dict[str, Any]:
    game, jobs = built_in(game_id), App().ui.jobs
    faces = read_dice(game, WORKED_EXAMPLES[game_id])
    setup = Setup(Rules(game), {pool: len(dice) for pool, dice in faces.items()})
    roll = Roll("example", "", setup, (Throw(faces),))
    forecast(jobs, setup)
    _settle(jobs)
    return {
        "game": game,
        "band": band,
        "display": display_of(roll),
        "explanation": explain(roll, odds=True),
        "odds": forecast(jobs, setup),
        "fragment": plain.join(plain.setup_params(setup)),
    }


def still_card_games() -> dict[str, Any]:
    """What the still card must know of the built-in games, to name a link's pools without Python."""
    return {game_id: _still_card_words(game_id) for game_id in list_games()}


def _still_card_words(game_id: str) -> dict[str, Any]:
    game = built_in(game_id)

    def names_in(preset: Preset) -> list[dict[str, str]]:
        return [{"pool": wording.pool, "name": wording.name} for wording in preset_for(preset, game).words]

    return {
        "name": game.name,
        "difficulty": game.difficulty,
        "pools": [{"id": pool.id, "name": pool.name, "side": pool.side} for pool in game.pools if not pool.size],
        "numbers": [
            {key: getattr(number, key) for key in ("id", "name", "side", "default")} for number in game.numbers
        ],
        "settings": {preset.value: names_in(preset) for preset in PRESETS},
    }
