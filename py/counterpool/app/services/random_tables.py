"""Keeping random tables in a campaign, rolling on them in private, and showing a result."""

import random
import textwrap
from collections.abc import Sequence

from counterpool.app.runtime.parts import Part
from counterpool.app.services.campaigns import CampaignService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.story import StoryService
from counterpool.app.storage.library import Library
from counterpool.app.storage.writer import FactWriter
from counterpool.formats.entities import KEPT_TABLE
from counterpool.formats.ids import SHORT_ID, new_id
from counterpool.play.random_tables.rolling import TableRoll, finder, key_for, roll_on
from counterpool.play.random_tables.table import MAX_KEPT_TABLES, KeptTable, RandomTable
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote


class RandomTableService(Part):
    def __init__(
        self,
        library: Library,
        current: CurrentTable,
        writer: FactWriter,
        campaigns: CampaignService,
        story: StoryService,
        rng: random.Random,
    ) -> None:
        self._library = library
        self._current = current
        self._writer = writer
        self._campaigns = campaigns
        self._story = story
        self._rng = rng

    def _kept(self) -> dict[str, KeptTable]:
        return self._library.campaigns.random_tables(self._current.campaign_id)

    def keep(self, tables: Sequence[RandomTable], in_place_of: str = "") -> list[str]:
        """Keep some tables, or none if a name is taken. Gives their ids. One that is here already is left as it is."""
        others = {key: kept.table for key, kept in self._kept().items() if key != in_place_of}
        taken = {key_for(table.name): table for table in others.values()}
        for table in tables:
            if taken.setdefault(key_for(table.name), table) != table:
                raise CounterpoolError(f"There is another table called {quote(table.name)}. Rename one of them.")
        if len(taken) > MAX_KEPT_TABLES:
            raise CounterpoolError(f"A campaign holds at most {MAX_KEPT_TABLES} tables. Delete one first.")
        campaign_id, ids = self._campaigns.ensure(), {table: key for key, table in others.items()}
        for place, table in enumerate(tables):
            if table not in ids:
                # The colon in its id keeps it from a live table.
                table_id = in_place_of if in_place_of and not place else KEPT_TABLE.key(new_id(SHORT_ID))
                drawn = earlier.drawn if (earlier := self._library.entities.get(KEPT_TABLE, table_id)) else ""
                ids[table] = self._writer.put(KEPT_TABLE, table_id, KeptTable(table, campaign_id, drawn))
        return [ids[table] for table in tables]

    def roll(self, table_id: str, bonus: int) -> TableRoll:
        kept = self._library.entities.need(KEPT_TABLE, table_id)
        made = roll_on(kept.table, finder(self._library.campaigns.shared_table(table_id).tables), self._rng, bonus)
        self._writer.put(KEPT_TABLE, table_id, kept._replace(drawn=made.text or "Nothing"))
        return made

    def show(self, table_id: str, scene_id: str) -> list[str]:
        """Add a table's latest result to the story, and give the ids of its lines. The table's name stays private."""
        kept = self._library.entities.need(KEPT_TABLE, table_id)
        if not kept.drawn:
            raise CounterpoolError("That result is in the story already.")
        line_ids = [self._story.add_line(line, scene_id) for line in textwrap.wrap(kept.drawn, checks.MAX_PROSE)]
        self._writer.put(KEPT_TABLE, table_id, kept._replace(drawn=""))
        return line_ids

    def delete(self, table_id: str) -> None:
        self._writer.remove(table_id)
