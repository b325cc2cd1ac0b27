"""What the game master's phone does unasked: it throws the hidden dice that a player's roll is waiting for.

That can be done twice, or by two tabs at once, and come to the same.
"""

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.parts import Part
from counterpool.app.services.incoming import IncomingService
from counterpool.app.services.settler import Settler
from counterpool.app.storage.library import Library
from counterpool.play.campaign.membership import Membership
from counterpool.play.facts.fact import Declared, Threw
from counterpool.play.table import derive
from counterpool.play.table.roll import Roll, Throw, Verdict
from counterpool.play.table.witness import Derived
from counterpool.rules.rolling import roll_faces
from counterpool.validation.errors import CounterpoolError


class HiddenDice(Part):
    def __init__(self, library: Library, incoming: IncomingService, settler: Settler) -> None:
        self._library = library
        self._incoming = incoming
        self._settler = settler

    def throw_for_all(self, roll_ids: dict[str, None], membership: Membership) -> Task[None]:
        """Throw for those of these rolls that wait on a hidden opponent, emptying the queue."""
        store = self._library.store
        while roll_ids:
            roll_id = next(iter(roll_ids))
            del roll_ids[roll_id]
            while store.is_behind:
                yield None
            entry = yield from self._library.log.recall(roll_id)
            if entry and not entry.is_struck and awaits_hidden_dice(entry.roll) and not entry.may_throw_again:
                foe = self._settler.foe_of(entry.roll)
                if foe and foe.is_hidden and entry.roll.context.campaign == membership.campaign:
                    self.throw(entry.roll, foe.number, membership)
            yield None

    def throw(self, roll: Roll, number: int, membership: Membership) -> None:
        """Throw an opposition of `number`.

        The faces follow from the game master's key and the roll's id, in any tab.
        """
        dice = derive.opposition_of_strength(roll.game, number).dice or {}
        sizes = {pool.id: pool.size or dice.get(pool.id, 0) for pool in roll.missing}
        throw = Throw(roll_faces(roll.game, sizes, roll.setup.sizes | sizes, Derived(membership.key, roll.id)))
        whole = roll.after(throw)
        if whole.outcome is None:
            raise CounterpoolError("These dice give no outcome.")
        # The verdict comes first, as it does for the others, so that all have the same roll once the dice are shown.
        verdict = Verdict(whole.outcome.id, whole.dominant.id if whole.dominant else "")
        self._incoming.answer_roll(Declared(roll.id, verdict))
        self._incoming.answer_roll(Threw(roll.id, throw, is_hidden=True))

    def reveal(self, roll: Roll) -> None:
        self._incoming.answer_roll(Threw(roll.id, next(each for each in reversed(roll.throws) if each.by is None)))


def awaits_hidden_dice(roll: Roll) -> bool:
    return bool(roll.missing) and not roll.is_game_masters and roll.spoken is None
