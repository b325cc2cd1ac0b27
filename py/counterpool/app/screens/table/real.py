"""Real dice, tapped in or typed: for a new roll, a second throw, or the side that a secret roll still lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from counterpool.app.runtime.actions import Form, action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import notation, second_throws
from counterpool.app.screens.components.faces import Face, Symbol, face_of, key_to
from counterpool.app.screens.table import secret
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.rolls import RollService
from counterpool.app.storage.library import Library
from counterpool.formats import spoken
from counterpool.formats.typed import read_dice, read_pool, read_throws, write_dice, write_pool
from counterpool.notation.total import THROWS
from counterpool.play.facts.fact import Declared, Threw
from counterpool.play.table import derive
from counterpool.play.table.rethrows import Rethrow
from counterpool.play.table.roll import Roll, Throw
from counterpool.play.table.setup import Setup
from counterpool.rules.faces import face_table
from counterpool.rules.game import Game
from counterpool.rules.pools import Pool, Sizes
from counterpool.rules.rolling import roll_faces
from counterpool.rules.scoring import Dice
from counterpool.rules.sizes import dice_count_for_faces, picked_up
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.faces import typed_face
from counterpool.words.numbers import count

FEW_POOLS = 4
MOST_KEYS = 20  # A die with more faces than this is only typed.


class FacePad(NamedTuple):
    pool: Pool
    text: str
    hint: str
    faces: dict[str, Face]  # by what a tap types
    tapped: list[Face]  # for symbol dice, whose letters say little


@dataclass(frozen=True)
class RealView(View):
    template = "screens/table/real.html"
    title: str
    sample: str  # of all the dice in one line, where every pool is asked for
    advice: str
    pads: list[FacePad]
    asks_sizes: bool
    empty_pads: Sequence[FacePad] = ()  # of the pools that the set-up has no dice in, where there are many
    key: Sequence[Symbol] = ()
    asks_hits: bool = False


@dataclass
class RealDialog:
    setup: Setup
    pools: list[Pool]
    expected: Sizes = field(default_factory=dict)  # the dice that are rolled here for a pool left blank
    completing: Roll | None = None
    second: tuple[Rethrow, object] | None = None  # with the dice that it was opened for
    option: str = ""  # that the second throw takes
    title: str = "Enter the dice that you threw"
    texts: dict[str, str] = field(default_factory=dict)

    @property
    def game(self) -> Game:
        return self.setup.game

    def view(self) -> RealView:
        game = self.game
        if notation := self.setup.notation:
            advice = f"The faces for {notation.name} go in the order thrown: each die, then its reroll and explosions."
            return RealView(self.title, "3 4 2", advice, [], asks_sizes=False)
        has_every_pool = len(self.pools) == len(game.pools) and not self.second
        is_players_dice = self.completing is not None and self.completing.is_game_masters
        start = "Or tap" if has_every_pool else "Tap or type"
        nothing = "a dash" if all(pool.is_numbered for pool in self.pools) else "“none”"
        blank = f"A pool left blank is rolled here; {nothing} means no dice."
        if is_players_dice or self.second:
            blank = "A pool left blank is rolled here." if self.second else "A dash means no dice."
        if any(pool.explodes for pool in self.pools):
            blank += " Add the dice that explosions bring."

        def pad(pool: Pool) -> FacePad:
            number = self.expected.get(pool.id)
            hint = "" if number is None else count(number, "die", "dice") if number else "No dice"
            table = face_table(game, pool, self.setup.sizes)
            faces = {typed_face(pool, number): face_of(game, pool, table, number) for number in pool.faces}
            text = self.texts.get(pool.id, "")
            tapped = [faces[word] for word in text.split() if word in faces and pool.symbols]
            return FacePad(pool, text, hint, faces if len(faces) <= MOST_KEYS else {}, tapped)

        folded = [pool for pool in self.pools if self.expected.get(pool.id) == 0 and len(self.pools) > FEW_POOLS]

        return RealView(
            title=self.title,
            sample=_sample(game) if has_every_pool else "",
            advice=f"{start} each pool’s faces. {blank}",
            pads=[pad(pool) for pool in self.pools if pool not in folded],
            empty_pads=list(map(pad, folded)),
            key=key_to(game),
            asks_sizes=self.completing is not None and not is_players_dice,
            asks_hits=is_players_dice,
        )


@action
def begin(ui: Ui, current: CurrentTable) -> None:
    setup = current.setup.checked()
    ui.dialog = RealDialog(setup, derive.pools_here(current.table), picked_up(setup.game, setup.sizes))


@action
def second(ui: Ui, library: Library, current: CurrentTable, kind: Rethrow, option: str = "") -> None:
    roll, (offer, handful) = current.need_roll(), second_throws.picked_up(ui, library, current, kind, option)
    pools = [pool for pool in roll.game.pools if pool.id in handful.dice]
    title = f"{offer.name}: the new faces"
    ui.dialog = RealDialog(roll.setup, pools, handful.dice, second=(kind, roll.throws), option=option, title=title)


@action
def complete(ui: Ui, current: CurrentTable) -> None:
    roll = secret.unfinished(current)
    ui.dialog = RealDialog(roll.setup, roll.missing, completing=roll, title="The other side’s dice")


@action
def typed(ui: Ui, pool: str, value: str) -> None:
    if isinstance(ui.dialog, RealDialog):  # A field may be left only as its dialog closes.
        ui.dialog.texts[pool] = value


@action
def tap(ui: Ui, pool: str, face: str = "") -> None:
    """Add a face to a pool or, with none, take the last one back."""
    dialog = ui.need_dialog(RealDialog)
    chosen = dialog.game.pool(pool)
    faces = write_pool(chosen, read_pool(dialog.game, chosen, dialog.texts.get(chosen.id, ""))).split()
    dialog.texts[chosen.id] = " ".join([*faces, face] if face else faces[:-1])
    ui.effects.announce(f"{chosen.name}: {dialog.texts[chosen.id] or 'no dice'}")


@action
def use(ui: Ui, library: Library, current: CurrentTable, roll_service: RollService, form: Form, line: str = "") -> None:
    dialog = ui.need_dialog(RealDialog)
    real = _read(dialog, line)
    if dialog.completing:
        _complete(ui, current, roll_service, real, form)
    elif real and dialog.second:
        kind, throws = dialog.second
        if current.need_roll().throws != throws:
            raise CounterpoolError("Those dice have been thrown again since, in another tab.")
        second_throws.throw(ui, library, current, roll_service, kind, real, dialog.option)
    elif real:
        planned = current.setup
        notation.roll_the_table(ui, current, roll_service, real)
        _point_out_other_sizes(ui, planned, real)
    else:
        raise CounterpoolError("Tap or type the faces of at least one pool first.")


def _point_out_other_sizes(ui: Ui, planned: Setup, real: Dice) -> None:
    """Say where the real dice differ in number from the set-up. Only the player knows if one was missed or added."""
    expected, given = picked_up(planned.game, planned.sizes), dice_count_for_faces(planned.game, planned.sizes, real)
    differences = [
        f"{count(len(real[pool.id]), 'face')} for {pool.name}, where the set-up has {expected[pool.id]}"
        + (" and one more for each that explodes" if pool.explodes else "")
        for pool in planned.game.pools
        if pool.id in real and given[pool.id] != expected[pool.id]
    ]
    if differences:
        ui.say(f"You gave {'; and '.join(differences)}. The roll counts the faces that you gave.")


def _read(dialog: RealDialog, line: str) -> Dice:
    game = dialog.game
    if notation := dialog.setup.notation:
        return {THROWS: read_throws(notation, line)}
    texts = {pool: text for pool, text in dialog.texts.items() if text.strip()}
    if not line.strip():
        return {pool: read_pool(game, game.pool(pool), text) for pool, text in texts.items()}
    if texts:
        raise CounterpoolError("There are dice both in the whole line and in single pools. Clear one or the other.")
    return read_dice(game, line)


def _complete(ui: Ui, current: CurrentTable, roll_service: RollService, real: Dice, form: Form) -> None:
    roll = secret.unfinished(current)
    sizes = {}
    for pool in roll.missing:
        if pool.id in real:
            continue
        if roll.is_game_masters:
            raise CounterpoolError(f"Give the faces of {pool.name}, or a dash if it had no dice.")
        if not (size := form.get(f"size-{pool.id}")):
            raise CounterpoolError(f"Give the faces of {pool.name}, or the number of dice to roll for it here.")
        sizes[pool.id] = checks.whole(size, pool.name)
    throw = Throw(real | roll_faces(roll.game, sizes, roll.setup.sizes, roll_service.rng), tuple(real))
    whole = roll.after(throw)
    if not roll.is_game_masters:
        roll_service.commit(Threw(roll.id, throw))
        ui.say("Added the other side’s dice.", undo=True)
    elif hits := form.get("hits", "").strip():
        # Only the player's phone knows their talents and bonus, so their dice alone cannot give the hits.
        theirs = replace(whole, throws=(throw,)).report
        roll_service.commit(Declared(roll.id, theirs._replace(hits=spoken.read_hits(hits))))
    else:
        raise CounterpoolError("Give the hits that the player says too. Their talents and bonus may add to the dice.")


def _sample(game: Game) -> str:
    dice = {
        pool.id: tuple(pool.faces[(3 * place + step) % pool.die] for step in (2, 3, 1, 0)[: pool.size or 3])
        for place, pool in enumerate(game.pools)
    }
    return write_dice(game, dice)
