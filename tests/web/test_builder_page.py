"""A fight of each game is built from nothing in a real browser, with no text edited."""

import tomllib

from playwright.sync_api import expect

import fracas
from fracas.reports.document import percent
from tests.web.browsing import PHONE
from tests.web.building import bring, charts_of, click, give_name, has_status, pick, text_of, type_in, unfold

COUNT_TAPS = """
for (const type of ["pointerdown", "keydown"]) {
  addEventListener(type, () => sessionStorage.setItem("taps", Number(sessionStorage.getItem("taps")) + 1), true);
}
"""
SPARES = "".join(f"Spare Part {number},{number % 3},{number % 7 + 1},,,,\n" for number in range(200))
CARDS = f"""\
name,mass,rad_hard,thrust,consumption,crew,raygun
{SPARES}Steam Jet,1,5,5,3,,
Cutting Beam,1,4,,,,yes
Pilots,1,4,,,yes,
Miners,1,4,,,yes,
""".encode()
ROSTER = b"unit,body,weapons\nVega,6,Lance\nAsh,4,Lance\nweapon,damage,range\nLance,7,long\nClub,5,melee\n"


def data_of(page):
    return tomllib.loads(text_of(page))


def blank(visit, game, **settings):
    page = visit(f"/odds?blank={game}", **settings)
    has_status(page, "saved")
    return page


def downloaded(page, button, folder):
    with page.expect_download() as download:
        button.click()
    download.value.save_as(file := folder / download.value.suggested_filename)
    return file


def middle_of(page, selector):
    page.locator("#tabletop svg").scroll_into_view_if_needed()
    box = page.locator(f"#tabletop:not([inert]) {selector}").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def swipe(page, start, end):
    finger = page.context.new_cdp_session(page)
    for kind, points in ("touchStart", [start]), ("touchMove", [end]), ("touchEnd", []):
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points]})


def test_a_verdict_for_nine_cards_takes_at_most_thirty_taps_on_a_phone(visit):
    page = blank(visit, "expanse", **PHONE)
    bring(page, "cards.csv", CARDS)
    expect(page.locator("#files")).to_contain_text("204 rows")
    page.add_init_script(COUNT_TAPS)
    page.goto("/")
    page.get_by_role("link", name="Build a fight of Medium Frontier").tap()
    expect(page.locator("#progress")).to_contain_text("Give each side")
    expect(page.locator("#faults li")).to_have_count(0)
    for stack, fuel in ("raiders", "6"), ("outpost", "3"):
        page.locator(f'[data-fold="stacks.{stack}"] > summary').tap()
        page.locator(f'[name="stacks.{stack}.fuel"]').tap()
        page.keyboard.type(fuel)
    pick(page, "Add cards to outpost", "Miners", "Spare Part 7", "Spare Part 7", "Spare Part 150")
    pick(page, "Add cards to raiders", "Steam Jet", "Cutting Beam", "Pilots", "Spare Part 31", "Spare Part 199")
    page.locator(".jump").tap()
    expect(charts_of(page).locator("figure").first).to_be_in_viewport()
    assert 9 < int(page.evaluate("sessionStorage.getItem('taps')")) <= 30
    stacks = data_of(page)["stacks"]
    assert [(stack["fuel"], len(stack["cards"])) for stack in stacks.values()] == [(6, 5), (3, 4)]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_ships_are_picked_copied_renamed_and_saved_as_a_force(visit, tmp_path):
    page = blank(visit, "expanse")
    type_in(page, "rounds", "1")
    pick(page, "Add ships to crew", "gunboat")
    expect(page.get_by_role("button", name="Add ships to crew")).to_be_focused()
    pick(page, "Add traits to gunboat", "stealth", "fragile")
    click(page, "Take fragile from gunboat")
    has_status(page, "saved")
    unfold(page, "ships.gunboat", "ships.gunboat.weapons.fore")
    expect(page.locator('[data-field="ships.gunboat.sensors"] .note a')).to_have_text("EX-21")
    type_in(page, "ships.gunboat.weapons.fore.ammo", "lots")
    expect(page.locator('[data-field="ships.gunboat.weapons.fore.ammo"] .fault')).to_contain_text("whole number")
    type_in(page, "ships.gunboat.weapons.fore.ammo", "9")
    click(page, "Copy gunboat")
    has_status(page, "saved")
    click(page, "Rename gunboat")
    give_name(page, "Heron")
    expect(page.locator('[name="ships.Heron.size"]')).to_be_focused()
    click(page, "Save crew as a force")
    give_name(page, "Ceres patrol")
    expect(page.locator("#toast")).to_contain_text("Saved Ceres patrol")

    page.reload()
    has_status(page, "saved")
    pick(page, "Add ships to enemy", "Ceres patrol")
    ships = data_of(page)["ships"]
    assert [ship["side"] for ship in ships.values()] == ["crew", "crew", "enemy", "enemy"]
    assert all(ship["traits"] == ["stealth"] and ship["weapons"]["fore"]["ammo"] == 9 for ship in ships.values())
    expect(page.locator("#charts:not(.stale) figure").first).to_be_visible()
    click(page, "Files")
    force = downloaded(page, page.locator("#files").get_by_role("button", name="Download"), tmp_path)
    assert list(tomllib.loads(force.read_text("utf-8"))["ships"]) == ["Heron", "gunboat-b"]


def test_a_fight_is_saved_found_again_and_downloaded(visit, tmp_path):
    page = blank(visit, "fan-council")
    pick(page, "Add units to attacker", "regiment")
    pick(page, "Add units to defender", "battalion", "militia")
    click(page, "Rename the side attacker")
    give_name(page, "Davion")
    click(page, "Save")
    give_name(page, "Deshler")
    expect(page.locator("#toast")).to_contain_text("Saved Deshler")
    page.locator("#example").select_option("blank expanse")
    expect(page.get_by_role("button", name="Add ships to crew")).to_be_visible()

    click(page, "Files")
    page.get_by_label("Search your files").fill("desh")
    click(page, "Open")
    expect(page.locator("#outcome-title")).to_have_text("Deshler")
    chance = fracas.odds(downloaded(page, page.locator("#download"), tmp_path), ["winner"]).p("winner", "Davion")
    expect(charts_of(page).locator("tbody:has(th:text-is('Davion')) .chance").first).to_have_text(percent(chance))


def test_a_table_is_laid_out_by_mouse_and_keyboard(visit):
    page = blank(visit, "infinite-frontiers")
    type_in(page, "rounds", "1")
    bring(page, "army.csv", ROSTER)
    expect(page.locator("#files")).to_contain_text("4 rows")
    page.keyboard.press("Escape")
    pick(page, "Add units to marines", "Vega")
    click(page, "Add weapons to Vega")
    expect(page.locator("#offers")).not_to_contain_text("Ash")
    click(page, "Done")
    pick(page, "Add weapons to Vega", "Club")
    pick(page, "+ Terrain", "building")
    pick(page, "+ Objectives", "beacon")
    assert data_of(page)["terrain"]["building"]["rect"] == [15, 16, 6, 4]

    inch = page.locator("#tabletop .ground").bounding_box()["width"] / 36
    x, y = middle_of(page, ".solid")
    drag(page, (x, y), (x - 10 * inch, y + 2 * inch))
    assert data_of(page)["terrain"]["building"]["rect"] == [5, 14, 6, 4]
    x, y = middle_of(page, '[data-corner="1"]')
    drag(page, (x, y), (x + 2 * inch, y))
    assert data_of(page)["terrain"]["building"]["rect"] == [5, 14, 8, 4]
    page.keyboard.press("Control+z")
    assert data_of(page)["terrain"]["building"]["rect"] == [5, 14, 6, 4]
    page.locator("#tabletop .piece").focus()
    for key in "ArrowUp", "ArrowUp", "Shift+ArrowLeft":
        page.keyboard.press(key)
    vega = {"side": "marines", "body": 6, "weapons": ["Lance", "Club"], "at": [17.9, 4]}
    assert data_of(page)["units"] == {"Vega": vega}
    page.keyboard.press("Enter")
    expect(page.locator('[name="units.Vega.at"]:visible')).to_have_value("17.9, 4")
    pick(page, "Add units to raiders", "civilian")
    expect(page.locator("#charts:not(.stale) figure").first).to_be_visible()

    drag(page, middle_of(page, ".piece.side-1"), middle_of(page, ".piece.side-0"))
    expect(page.locator("#caption")).to_contain_text("overlaps")
    expect(page.locator('[data-field="units.civilian.at"] .fault')).to_contain_text("overlaps")


def test_a_map_is_painted_by_touch_and_keyboard(visit):
    page = blank(visit, "degree-skirmish", **PHONE)
    type_in(page, "rounds", "1")
    pick(page, "Add units to patrol", "soldier")
    swipe(page, middle_of(page, ".piece"), middle_of(page, '[aria-label^="2,3:"]'))
    expect(page.locator('[name="units.soldier.location"]')).to_have_value("2,3")
    click(page, "Cover")
    swipe(page, middle_of(page, '[aria-label^="3,2:"]'), middle_of(page, '[aria-label^="6,2:"]'))
    expect(page.locator("#tabletop .area")).to_have_count(4)
    assert data_of(page)["locations"] == {f"{x},2": {"defense": 1} for x in range(3, 7)}
    click(page, "Undo")
    assert "locations" not in data_of(page)
    click(page, "Mine")
    for key in "Tab", "Tab", "ArrowRight", "Enter", "ArrowRight", "Enter":
        page.keyboard.press(key)
    assert list(data_of(page)["locations"]) == ["2,1", "3,1"]
    click(page, "Erase")
    page.touchscreen.tap(*middle_of(page, '[aria-label^="2,1:"]'))
    expect(page.locator("#tabletop .zone")).to_have_count(1)
    pick(page, "Add units to raiders", "drone")
    expect(page.locator("#charts:not(.stale) figure").first).to_be_visible()
