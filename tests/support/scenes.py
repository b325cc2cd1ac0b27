"""Playing scenes in a tab, with dice that are typed in so that the outcome is known."""

import html
import re

from counterpool.play.campaign.rounds import arranged
from support.controls import buttons, press
from support.tab import Tab

# For Order/Chaos's example against Pain 5, where 1 and 2 hit.
WIN_BY_3 = {"order": "6 1 1", "stat": "1 5", "pain": "4 4 4 4 4"}
WIN_BY_CHAOS = {"order": "1 1 1", "stat": "4 4", "chaos": "6 6", "pain": "4 4 4 4 4"}
LOSE_BY_2 = {"order": "4 4 4", "stat": "4 4", "pain": "6 1 1 4 4"}  # and Pain dominates


class Table(Tab):
    """A tab with short ways to do what a game master and a player do."""

    def gather(self, *names, game="order-chaos"):
        self.do("table.pools.game", value=game)
        self.party = [self.add_example(game, name) for name in names]
        return self

    def start_scene(self, title="The docks", name="Boss", number="5", clock="6", **options):
        self.do("campaign.page.add_scene", title=title, name=name, number=number, clock=clock, **options)
        self.scene = self.app.ui.opened
        self.foe = next(iter(self.app.library.campaigns.foes(self.scene)), "")
        return self

    def show_scene(self):
        return self.do("scenes.page.show", scene=self.scene)

    def throws(self, character, faces):
        return self.go("table").choose_roller(character).type_pools(**faces)

    def levels(self, holder):
        return {track.name: track.filled for track in self.app.library.tracks(holder)}

    def call(self):
        number = re.search(
            r'name="round" value="(\d+)"', self.show_scene().do("scenes.asking.begin").regions["dialog"]
        )[1]
        link = self.shared("scenes.asking.ask", round=number, by_link="on")
        self.do("shell.nav.close")
        return link

    def join(self, link):
        return self.open(link).do("sharing.campaign_links.join_scene")

    def send(self):
        line = self.field("reply")
        press(self, "table.sending.sent")
        return line

    def paste(self, *lines):
        return self.do("sharing.pasting.paste", chat="\n".join(lines))

    @property
    def grid(self):
        """What the scene's story says came of each roller's rolls, by round and with the latest round first."""
        while buttons(self.show_scene(), "scenes.story.earlier"):
            self.do("scenes.story.earlier")
        told = re.findall(
            r'id="story-([^"]*)" data-round="(\d+)".*?"came-to">(.*?)</button>', self.regions["screen"], re.S
        )
        texts = {(roll_id, int(number)): text_of(text) for roll_id, number, text in told}
        played = arranged([entry for entry in self.entries if entry.roll.context.scene == self.scene])
        return {
            number: [
                " ".join(texts[each.roll.id, number] for each in rolled.get(roller, [])) for roller in played.rollers
            ]
            for number, rolled in reversed(played.by_number.items())
        }

    def recap(self, span="", language="markdown"):
        return self.do("campaign.recap.show", span=span).do("components.posts.language", value=language).field("post")


def text_of(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", re.sub("</?bdi>", "", markup))).split())
