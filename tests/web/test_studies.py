"""Asking about a fight or some forces, in a real browser."""

import base64
import json
import re

import pytest
from playwright.sync_api import expect

import fracas
from fracas.errors import BadInput
from fracas.web.jobs import odds, studies
from fracas.web.jobs.reading import Upload
from tests.web.browsing import clipboard, press
from tests.web.building import bring, charts_of, unfold
from tests.web.serving import example

FORCES = {
    "marines.toml": b'ruleset = "degree-skirmish"\nforce = "Marines"\nunits.marine = { hp = 3, attack = 3 }\n',
    "bugs.toml": b'ruleset = "degree-skirmish"\nforce = "Bugs"\nunits.bug = { count = 2, hp = 1, attack = 2 }\n',
}


def finding_of(page):
    expect(page.locator("#finding:not(.stale) [data-sample]")).to_be_visible()
    return page.locator("#finding")


def test_a_result_and_a_number_each_lead_to_their_questions(visit):
    page = visit("/odds?example=raid-over-ceres")
    expect(charts_of(page).locator("> :first-child")).to_have_text(fracas.odds("raid-over-ceres").answer)
    press(page, "Why?")
    expect(finding_of(page)).to_contain_text(fracas.why("raid-over-ceres", seat="orange").causes[0].cause)
    page.get_by_role("button", name="Read one").first.click()
    expect(page.locator("#sheet .entry").first).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")

    page.locator("#charts th", has_text="destroyed").click()
    expect(page.locator("#study [name=fact]")).to_have_value("factory.state=destroyed")
    page.keyboard.press("Escape")
    unfold(page, "stacks.B")
    press(page, "Vary stacks.B.fuel")
    expect(finding_of(page).locator(".chart")).to_have_attribute(
        "aria-label", "factory.state=destroyed by stacks.B.fuel"
    )

    press(page, "The least")
    page.locator("#study [name=values]").fill("0..6")
    page.locator("#study [name=target]").fill("often")
    press(page, "Work it out")
    expect(page.locator("#study-progress .bad")).to_contain_text("90%")
    page.locator("#study [name=target]").fill("25%")
    press(page, "Work it out")
    least = fracas.cheapest(
        "raid-over-ceres", {"stacks.B.fuel": range(7)}, "factory.state=destroyed", target=0.25
    ).least
    expect(finding_of(page).locator("p").first).to_contain_text(f"is stacks.B.fuel = {least.values['stacks.B.fuel']}:")
    page.locator("#study [name=target]").fill("20%")
    expect(page.locator("#finding")).to_have_class("stale")


def test_a_link_to_matchups_carries_the_forces_and_gives_the_same_figures(visit):
    page = visit("/odds?example=rifle-shot")
    for name, content in FORCES.items():
        bring(page, name, content)
        expect(page.locator("#files")).to_contain_text(name.removesuffix(".toml").title())
    page.keyboard.press("Escape")
    press(page, "Matchups")
    expect(finding_of(page)).to_contain_text("rates highest")
    press(page.locator("#study"), "Copy link")
    link, figures = clipboard(page), finding_of(page).inner_text()
    assert re.search(r"seed \d+", figures)
    assert finding_of(visit(link)).inner_text() == figures


def test_a_study_tells_of_its_progress_and_ends_at_its_deadline(client):
    study = studies.Study("sensitivity", Upload(example(client, "hold-the-plaza"), {}))
    news = []
    with pytest.raises(BadInput, match="allow more time"):
        news.extend(studies.answer(study, 0.01, None))
    assert not any(isinstance(each, studies.Finding) for each in news)
    study = studies.Study("matchups", Upload("", FORCES), forces=list(FORCES))
    share, *_, finding = studies.answer(study, 1, odds.Sample(1, [5]))
    assert (share, finding.sample) == (0.5, (1, [5]))


def test_a_force_reads_no_file_of_the_servers(client, tmp_path):
    (on_disk := tmp_path / "marines.toml").write_bytes(FORCES["marines.toml"])
    files = {"bugs.toml": base64.b64encode(FORCES["bugs.toml"]).decode()}
    body = {"kind": "points", "scenario": "", "files": files, "forces": ["bugs.toml", str(on_disk)], "seconds": 5}
    assert "was not given" in json.loads(client.post("/fragments/study", json=body).text)["faults"][0]["message"]


def test_sampled_variants_show_the_figures_of_a_paired_comparison(client):
    first = example(client, "frigates-at-vesta")
    uploads = [Upload(first, {}), Upload(re.sub(r"sensors = \d", "sensors = 5", first, count=1), {})]
    (figures,) = odds.refine_scenarios(uploads, ["winner", "rounds"], [], 1, odds.Sample(1, [20, 20]))
    changes = fracas.compare(*(each.load() for each in uploads), ["winner", "rounds"], trials=20, seed=1).changes
    for row in figures.charts[0].rows[0], figures.charts[1].mean:
        change = changes[row.measure]
        assert [each.value for each in row.estimates] == pytest.approx([change.a.value, change.b.value])
        assert row.difference == change.difference
