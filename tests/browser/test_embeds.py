import subprocess

import pytest
from playwright.sync_api import expect

from sitebuild.tools import MODULES, node
from support.chromium import PATIENCE, go, press, ready, says, type_into
from support.strategies import AWKWARD_NAMES
from support.tab import Tab
from support.wikis import builders_code, check_everything_rolls


def roll(frame):
    press(frame, "Roll")
    expect(frame.locator("#result .verdict")).to_be_visible(timeout=PATIENCE)


@pytest.mark.parametrize("sandbox", ["", pytest.param('sandbox="allow-scripts"', marks=pytest.mark.slow)])
def test_an_embed_rolls_in_a_narrow_cross_origin_frame(visit, wiki, sandbox):
    own = visit.open("#ui.view=characters")
    press(own, "Order/Chaos example")
    link = f"{visit.host.url}embed.html#roll.name=Vinnie&amp;order=3&amp;pain=5&amp;ui.theme=dark"
    frame = wiki(
        f'<iframe src="{link}" {sandbox} width="280" height="600" style="border:0"></iframe>', own.context
    ).frame_locator("iframe")
    says(frame, "Vinnie Order 3 against Pain 5")
    roll(frame)
    expect(frame.locator("#result .die")).to_have_count(8)
    press(frame, "One die more in Chaos")
    says(frame, "55% to succeed")
    assert frame.locator("html").evaluate(
        "root => [root.scrollWidth, root.dataset.theme, root.innerText.includes('detective')]"
    ) == [280, "dark", False]
    go(own, "log")
    says(own, "Nothing has been rolled")


def sandboxed_card(visit, wiki, sandbox):
    link = f"{visit.host.url}embed.html#game=fringe&amp;success=2"
    page = wiki(f'<iframe src="{link}" sandbox="{sandbox}" width="360" height="700"></iframe>')
    return page, page.frame_locator("iframe")


def test_where_no_tab_may_open_the_address_is_offered(visit, wiki):
    visit.expected.append("allow-popups")
    _, frame = sandboxed_card(visit, wiki, "allow-scripts allow-same-origin")
    frame.get_by_role("link", name="Open in Counterpool").click()
    expect(frame.locator("#full-address")).to_be_visible()
    says(visit.open(frame.locator("#full-address").input_value()), "75% to succeed")


@pytest.mark.slow
def test_a_tab_that_inherits_the_sandbox_starts_and_shows_the_result(visit, wiki):
    page, frame = sandboxed_card(visit, wiki, "allow-scripts allow-popups")
    roll(frame)
    with page.context.expect_page() as opened:
        frame.get_by_role("link", name="Open in Counterpool").click()
    says(ready(opened.value), frame.locator("#result .verdict").inner_text(), "#result")


def test_copied_goes_with_the_next_roll(visit):
    link = Tab().go("master").challenge_link(name="Bridge", number="5")
    page = visit.open(f"embed.html#{link}", permissions=["clipboard-write"])
    type_into(page.get_by_label("Your name"), "Ann")
    roll(page)
    press(page, "Copy")
    says(page, "Copied.")
    page.wait_for_timeout(700)
    press(page, "Roll")
    expect(page.locator("#reply-said")).to_be_empty()


@pytest.mark.slow
def test_thirty_embeds_stay_light(visit, wiki):
    links = "".join(
        f'<p><a class="counterpool" href="{visit.host.url}#roll.name=Foe {number}&order=2&pain={number}">Foe</a>'
        for number in range(30)
    )
    page = wiki(f'{links}<script src="{visit.host.url}embed.js" defer></script>')
    expect(page.locator("iframe")).to_have_count(30)
    frames = [page.locator("iframe").nth(number).content_frame for number in range(4)]
    says(frames[3], "Foe 3")
    assert visit.host.downloads("runtime-") == []
    roll(frames[0])
    first_result = frames[0].locator("#result").inner_html()
    for frame in frames[1:]:
        roll(frame)
    expect(frames[0].locator("html[data-still] #result")).to_be_visible()
    assert len(visit.host.downloads("wasm")) == 1
    assert page.locator("iframe").nth(3).bounding_box()["height"] > 350
    page.wait_for_timeout(500)
    assert len(page.workers) <= 3
    press(frames[0], "One die more in Pain")
    expect(frames[0].locator("html[data-state=ready] #size-pain")).to_have_value("1", timeout=PATIENCE)
    assert frames[0].locator("#result").inner_html() == first_result


@pytest.mark.slow
def test_still_cards_name_what_packed_links_carry(visit, wiki):
    tab = Tab(base=visit.host.url).do("campaign.settings.setting", value="noir").play_example("order-chaos")
    character = tab.shared("components.share.character", character=tab.character)
    challenge = tab.go("master").challenge(name=AWKWARD_NAMES[1], number="4").field("share-link").partition("#")[2]
    page = wiki(
        "".join(
            f'<iframe src="{visit.host.url}embed.html#{link}" height="600"></iframe>' for link in (character, challenge)
        )
    )
    first, second = (page.locator("iframe").nth(number).content_frame for number in (0, 1))
    says(first, "The detective Good cop 3")
    says(second, f"{AWKWARD_NAMES[1]} Heat 4")
    press(second, "Roll")
    second.get_by_label("Your name").fill("Ann", timeout=PATIENCE)
    roll(second)
    says(ready(visit.open(second.locator("#reply").input_value())), "Ann")


@pytest.mark.slow
def test_the_builders_output_works_in_tiddlywiki(visit, wiki, tmp_path):
    name = "''bold'' [[x]] | <<y>> WikiWord \"q\""
    tab = (
        Tab(base=visit.host.url)
        .do("table.pools.name", value=name)
        .go("builder")
        .do("embeds.builder.wiki", value="tiddlywiki")
        .do("embeds.builder.shape", value="frame")
    )
    frame_code = tab.field("embed-code-1")
    table_code = (
        tab.go("master")
        .do("campaign.opponents.add", name=name, number="4")
        .do("embeds.builder.opponents")
        .field("embed-code-1")
    )
    page_code, script = builders_code(visit.host.url, "tiddlywiki")
    tiddlywiki = [node(), MODULES / "tiddlywiki/tiddlywiki.js", tmp_path]
    subprocess.run([*tiddlywiki, "--init", "empty"], check=True)
    (tmp_path / "tiddlers").mkdir()
    (tmp_path / "tiddlers/scene.tid").write_text(
        f"title: GettingStarted\n\n{frame_code}\n\n{table_code}\n", encoding="utf-8"
    )
    (tmp_path / "tiddlers/docks.tid").write_text(f"title: Docks\n\n`dice: 2d6+3` {page_code}", encoding="utf-8")
    (tmp_path / "tiddlers/script.tid").write_text(f"title: Counterpool\ntags: $:/tags/RawMarkup\n\n{script}")
    subprocess.run([*tiddlywiki, "--build", "index"], check=True)

    visit.expected += ["status of 404", "status of 501"]  # TiddlyWiki probes its own host for a way to save.
    page = wiki((tmp_path / "output/index.html").read_bytes(), visit.context(is_mobile=False))
    expect(page.locator(".tc-tiddler-body td").first).to_have_text(name)
    assert (
        Tab(page.get_by_role("link", name="Roll").get_attribute("href").partition("#")[2]).app.current.setup.name
        == name
    )
    frame = page.frame_locator(".tc-tiddler-body iframe")
    says(frame, name)
    roll(frame)
    docks = page.context.new_page()
    docks.goto(f"{page.url}#Docks:Docks")
    check_everything_rolls(docks)


def test_a_sandboxed_embed_sleeps_without_losing_its_result(visit, wiki):
    frame = (
        f'<iframe sandbox="allow-scripts" src="{visit.host.url}embed.html#game=fringe&success=2" height="500"></iframe>'
    )
    page = wiki(frame * 4)
    first, *others = (page.locator("iframe").nth(number).content_frame for number in range(4))
    roll(first)
    shown = first.locator("#result").inner_text()
    for other in others:
        roll(other)
    expect(first.locator("html[data-still] #result")).to_have_text(shown, use_inner_text=True)
