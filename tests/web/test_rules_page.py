"""Searching the rules."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.serving import ok


def found(client, words, **more):
    html = ok(client.get("/fragments/rule-search", params={"words": words, **more}))["html"]
    return re.findall(r'href="/rules/(.+?)"', html)


@pytest.mark.parametrize(("words", "first"), [("mf42", "MF-42"), ("EX-R1", "EX-R1"), ("fc 7", "FC-7")])
def test_an_id_comes_first_however_it_is_typed(client, words, first):
    assert found(client, words)[0] == first


def test_punctuation_makes_no_difference(client):
    assert found(client, "rad-hard") == found(client, "Rad_Hard") != []
    assert found(client, "ship\u2019s") == found(client, "ship's") != []


def test_one_game_or_all_are_searched_and_nothing_found_is_said(visit, client):
    assert {id[:2] for id in found(client, "initiative", game="degree-skirmish")} == {"DS"}
    page = visit("/rules")
    page.get_by_role("searchbox").fill("mf42")
    expect(page.locator("#matches .tag").first).to_have_text("MF-42")
    page.get_by_role("searchbox").fill("xyzzy")
    expect(page.locator("#matches")).to_contain_text("No rule")
    page.get_by_role("searchbox").fill("")
    expect(page.locator(".volume").first).to_be_visible()
