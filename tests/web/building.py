"""What a person does in the scenario editor."""

from playwright.sync_api import expect


def charts_of(page):
    expect(page.locator("#charts:not(.stale) figure").first).to_be_visible()
    expect(page.locator("#progress")).to_be_empty()
    return page.locator("#charts")


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def unfold(page, *paths):
    for path in paths:
        page.locator(f'#form:not([inert]) [data-fold="{path}"]').evaluate("fold => fold.open = true")


def type_in(page, name, text):
    page.locator(f'#form:not([inert]) [name="{name}"]').fill(text)
    page.keyboard.press("Tab")


def has_status(page, state):
    expect(page.locator("#edit-status")).to_have_attribute("data-state", state)


def text_of(page):
    has_status(page, "saved")
    return page.locator("#text textarea").input_value()


def bring(page, name, content):
    if not page.locator("#picker").is_visible():
        has_status(page, "saved")
        click(page, "Files")
    expect(page.locator("[type=file][aria-busy]")).to_have_count(0)
    page.locator("#picker [type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def pick(page, button, *names):
    click(page, button)
    for name in names:
        page.locator(f'#offers button:has(b:text-is("{name}"))').first.click()
    if page.locator("#pieces").is_visible():
        click(page, "Done")
    has_status(page, "saved")


def give_name(page, name):
    page.locator("#naming[open] input").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator("#naming")).to_be_hidden()
