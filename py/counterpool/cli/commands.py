"""The `counterpool` command."""

import argparse
import io
import json
import os
import random
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import counterpool
from counterpool.api import load_roll
from counterpool.cli import hosting, reports, serving, tables
from counterpool.formats.catalog import is_notation, names_a_game
from counterpool.formats.relays import check_relays, split_relays
from counterpool.formats.typed import read_dice, read_throws
from counterpool.notation.expression import Notation
from counterpool.notation.total import THROWS
from counterpool.rules.game import Game, checked
from counterpool.rules.pools import Sizes
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote

_SETTING = re.compile(r"[^\s=]+=\S*")
EXAMPLES = {
    "odds": ["order-chaos order=3 stat=3 chaos=2 pain=5", "blades --roll resistance dice=2 --json"],
    "roll": ["fringe success=6 failure=3", "fringe success=6 failure=3 --seed 7 --json"],
    "score": ['order-chaos "3 4 2 / 1 6 3 / 6 1 against 2 1 3 4 3"', 'vampire-5 "10 7 3 / 10 1" difficulty=3 --json'],
    "table": ["encounters.md", "encounters.md --name Loot --json"],
    "games": ["", "fringe > my-game.toml"],
    "serve": ["--port 8080", "--lan"],
    "export": ["public", "public --relay wss://relay.example.org/mqtt"],
}


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", encoding=None if sys.stdout.isatty() else "utf-8")
    parser = _parser()
    # Pools may come before, between or after the options.
    args, rest = parser.parse_known_args(argv)
    if rest and ("words" not in args or any(word.startswith("--") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    args.words = [*getattr(args, "words", []), *rest]
    try:
        args.run(args)
        sys.stdout.flush()
    except CounterpoolError as error:
        print(f"counterpool: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


def _examples(commands: Sequence[str], each: int) -> str:
    lines = (f"  counterpool {name} {words}".rstrip() for name in commands for words in EXAMPLES[name][:each])
    return "\n".join(["examples:", *lines])


def _parser() -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    games = ", ".join(counterpool.list_games())
    parser = argparse.ArgumentParser(
        prog="counterpool",
        description="Roll one pool of dice against another, and know the exact odds.",
        epilog=f"{_examples(list(EXAMPLES), 1)}\n\ngames: {games}",
        formatter_class=layout,
    )
    parser.add_argument("--version", action="version", version=f"counterpool {counterpool.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, summary: str, run: Callable[[argparse.Namespace], None]) -> argparse.ArgumentParser:
        subparser = commands.add_parser(
            name, help=summary, description=summary, epilog=_examples([name], 2), formatter_class=layout
        )
        subparser.set_defaults(run=run)
        return subparser

    def dice_command(subparser: argparse.ArgumentParser, metavar: str, meaning: str) -> argparse.ArgumentParser:
        subparser.add_argument(
            "game", metavar="GAME", help=f"the path of a game file, notation such as 2d6+3, or one of {games}"
        )
        subparser.add_argument("words", nargs="*", metavar=metavar, help=meaning)
        subparser.add_argument("--bonus", default="0", metavar="N", help="add to the margin; negative for a difficulty")
        subparser.add_argument("--roll", default="", metavar="ID", help="one of the game's named rolls")
        subparser.add_argument("--json", action="store_true", help="print JSON")
        return subparser

    faces = "faces, such as 342/163/61 vs 21343, and then any of the game's numbers as NAME=N"
    sizes = "a pool's size, or one of the game's numbers; a pool left out has no dice"
    asking = dice_command(command("odds", "Give the exact odds of a roll", _odds), "POOL=N", sizes)
    rolling = dice_command(command("roll", "Roll the dice", _roll), "POOL=N", sizes)
    dice_command(command("score", "Explain dice rolled at the table", _score), "DICE", faces)
    for subparser in (asking, rolling):
        subparser.add_argument(
            "--again", action="store_true", help="always take the game's second throw, on misses if dice are chosen"
        )
    table = command("table", "Roll on a random table, and give each row's chance", tables.run)
    tables.add_arguments(table)
    for subparser in (rolling, table):
        subparser.add_argument("--seed", type=int, metavar="N", help="roll repeatably, not from the secure source")
    listing = command("games", "List the built-in games, or print one as a game file", _games)
    listing.add_argument("game", nargs="?", metavar="GAME")
    serve = command("serve", "Run the site on this computer, with a relay if the live extra is installed", _serve)
    serve.add_argument("--port", metavar="N", help=f"the port (default: {serving.PORT}; 0 for any free one)")
    serve.add_argument(
        "--lan", nargs="?", const="", metavar="ADDRESS", help="let others on this network in, and not only loopback"
    )
    export = command("export", "Write the site as files for any static host", _export)
    export.add_argument("folder", metavar="DIR")
    export.add_argument("--relay", action="append", default=[], metavar="URL", help="a relay for live tables; up to 3")
    return parser


def _stated(game: Game, words: list[str]) -> Sizes:
    sizes: Sizes = {}
    for word in words:
        name, equals, size = word.partition("=")
        if not equals:
            raise CounterpoolError(f"Cannot read {quote(word)}. Write a pool as POOL=N, such as {game.pools[0].id}=3.")
        sounds_like_a_bonus = name.lower() in ("bonus", "difficulty", "obstacle")
        if sounds_like_a_bonus and name.lower() not in game.starting and game.has_margin:
            raise CounterpoolError(f"{quote(name)} is not a pool. Use --bonus N, with a negative N for a difficulty.")
        parameter = game.parameter(name)
        if parameter.id in sizes:
            raise CounterpoolError(f"{parameter.name} is given twice. Keep one.")
        sizes[parameter.id] = checked(parameter, size)
    return sizes


def _game_and_sizes(args: argparse.Namespace) -> tuple[Game | Notation, Sizes]:
    """Read the game and its pool sizes from the arguments. Notation typed without quotes arrives as several words."""
    whole = " ".join([args.game, *args.words])
    is_split = not names_a_game(args.game) and is_notation(whole)
    game = load_roll(whole if is_split else args.game, args.roll)
    if isinstance(game, Notation):
        return game, {}
    return game, game.sizes(_stated(game, args.words))


def _odds(args: argparse.Namespace) -> None:
    game, sizes = _game_and_sizes(args)
    bonus = checks.bonus(args.bonus)
    odds = counterpool.odds(game, sizes, bonus, args.again)
    if args.json:
        print(json.dumps(odds.to_dict(), indent=2))
    else:
        print(reports.odds(game, sizes, bonus, odds, again=args.again))


def _roll(args: argparse.Namespace) -> None:
    game, sizes = _game_and_sizes(args)
    rng = None if args.seed is None else random.Random(args.seed)
    _print_result(counterpool.roll(game, sizes, rng, checks.bonus(args.bonus), args.again), args.json)


def _score(args: argparse.Namespace) -> None:
    game = load_roll(args.game, args.roll)
    line = " ".join(args.words)
    if isinstance(game, Notation):
        stated, dice = {}, {THROWS: read_throws(game, line)}
    else:
        stated = _stated(game, _SETTING.findall(line))
        dice = read_dice(game, _SETTING.sub("", line))
    _print_result(counterpool.score(game, dice, checks.bonus(args.bonus), stated), args.json)


def _print_result(result: counterpool.Result | counterpool.Total, as_json: bool) -> None:
    print(json.dumps(result.to_dict()) if as_json else reports.result(result))


def _games(args: argparse.Namespace) -> None:
    print(reports.game_file(counterpool.load_game(args.game)) if args.game else reports.games())


def _serve(args: argparse.Namespace) -> None:
    port = serving.PORT if args.port is None else checks.whole(args.port, "The port", 0, 65535)
    serving.serve(hosting.built_site(), port, args.lan)


def _export(args: argparse.Namespace) -> None:
    relays = check_relays(split_relays(" ".join(args.relay)))
    written = hosting.export(hosting.built_site(), Path(args.folder), relays)
    print(f"Wrote {written} files to {args.folder}. Upload that folder to any static host.")
