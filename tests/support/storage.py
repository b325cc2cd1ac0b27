"""The browser's storage, held in memory. Like the real one it only puts and gets, and knows no rule of the app's."""


class Storage:
    """`trouble` makes writes fail, and `unreadable` reads too. `earlier` is format 1's database, if there is one."""

    def __init__(self, earlier=None):
        self.trouble = ""
        self.unreadable = False
        self.earlier = earlier
        self.lives = 0
        self.staged = {}
        self.clear()

    def clear(self):
        self.facts = []
        self.log = {}
        self.records = {}
        self.notes = {}
        self._ids = set()
        self._about = {}
        self.lives += 1

    @property
    def epoch(self):
        return f"life-{self.lives}"

    @property
    def is_empty(self):
        return not (self.facts or self.records)

    def opened(self):
        if self.trouble == "blocked":
            return {"trouble": "blocked"}
        return {"epoch": self.epoch, "records": list(self.records.values()), "hasFormat1": self.earlier is not None}

    def answer(self, effect):
        if effect["do"] == "format-1":
            return self._from_earlier(effect)
        if effect["do"] == "stage-rows":
            self.staged.setdefault(effect["staging"], []).extend(effect["rows"])
            return {}
        if staged := self.staged.pop(effect.get("staging"), None):
            effect = effect | {"rows": staged + effect["rows"]}
        if effect["epoch"] != self.epoch:
            return {"trouble": "cleared", "epoch": self.epoch}
        if self.unreadable:
            return {"trouble": "failed"}
        match effect:
            case {"request": "write"}:
                return {"trouble": self.trouble} if self.trouble else self._write(effect)
            case {"request": "rowsAfter", "position": position, "limit": limit}:
                rows = self.facts[position : position + limit]
                return {"rows": rows, "position": position + len(rows)}
            case {"request": "rowsAbout", "subjects": subjects}:
                return {"rows": [row for subject in subjects for row in self._about.get(subject, [])]}
            case {"request": "placesBefore", "place": before, "limit": limit}:
                places = [place for place in self.log.values() if not before or place < before]
                return {"places": sorted(places, reverse=True)[:limit]}
            case {"request": "counts"}:
                return {"facts": len(self.facts), "rolls": len(self.log)}
            case {"request": "records"}:
                return {"records": list(self.records.values())}
            case {"request": "note", "key": key}:
                return {"text": self.notes.get(key, "")}
        raise AssertionError(effect)

    def add(self, row):
        if row["place"]:
            self.log.setdefault(row["about"][0], row["place"])
        if row["id"] not in self._ids:
            self._ids.add(row["id"])
            self.facts.append(row)
            for subject in row["about"]:
                self._about.setdefault(subject, []).append(row)

    def _write(self, batch):
        for row in batch["rows"]:
            self.add(row)
        for record in batch["records"]:
            self.records[record["id"]] = record
        for record_id in batch["removed"]:
            self.records.pop(record_id, None)
        self.notes |= batch["notes"]
        return {}

    def _from_earlier(self, effect):
        if self.earlier is None or self.unreadable:
            return {"trouble": "failed"}
        items = sorted(self.earlier[effect["store"]], key=lambda item: item["id"])
        later = [item for item in items if effect["after"] is None or item["id"] > effect["after"]]
        return {"items": later[: effect["limit"]]}
