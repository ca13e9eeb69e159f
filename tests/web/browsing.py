"""What a person does on any page."""

from contextlib import contextmanager

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def agree(page, to=""):
    expect(page.locator("#confirmation[open]")).to_contain_text(to)
    page.locator("#confirmation .primary").click()


def decline(page, to):
    expect(page.locator("#confirmation[open]")).to_contain_text(to)
    press(page.locator("#confirmation"), "Cancel")


def clipboard(page, called="copied"):
    """By pasting, since a page on plain HTTP cannot read the clipboard."""
    expect(page.locator("#toast")).to_contain_text(called)
    box = page.evaluate_handle(
        "(document.querySelector('dialog[open]') ?? document.body).appendChild(document.createElement('textarea'))"
    )
    box.press("ControlOrMeta+V")
    return box.evaluate("box => (box.remove(), box.value)")


@contextmanager
def held_back(page, pattern):
    """A slow connection: these requests do not arrive until the block ends."""
    routes, requests = [], []
    page.route(pattern, lambda route: routes.append(route))
    yield requests
    while not routes:
        page.wait_for_timeout(20)
    requests += [route.request for route in routes]
    for route in routes:
        route.continue_()
    page.unroute(pattern)
