// Small tools for every page. Only the server's own fragments are ever set as HTML; all else is set as text.

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Handle events on whatever matches, now or later. */
export function on(type, selector, handle, within = document) {
  within.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (!target) return;
    if (type === "submit") event.preventDefault();
    handle(target, event);
  });
}

/** As `on`, for something that must not be done twice: its control rests until the work is over. */
export function act(type, selector, handle, within) {
  const once = async (target, event) => {
    // The second half of a double click would land on whatever has been drawn there since the first.
    if (event.detail > 1 || target.ariaBusy) return;
    target.ariaBusy = "true";
    try {
      await handle(target, event);
    } finally {
      target.ariaBusy = null;
    }
  };
  on(type, selector, once, within);
}

export function press(buttons, chosen) {
  for (const button of buttons) button.ariaPressed = String(button === chosen);
}

export function showSheet(html) {
  const sheet = one("#sheet");
  one("#sheet-body").innerHTML = html;
  if (!sheet.open) sheet.showModal();
}

export const closeSheet = () => one("#sheet").close();

let fading;
export function toast(text, { bad = false } = {}) {
  const box = one("#toast");
  box.togglePopover(false); // Shown afresh, it lies above any open dialog.
  Object.assign(box, { textContent: text, className: bad ? "bad" : "" }).showPopover();
  clearTimeout(fading);
  fading = setTimeout(() => box.togglePopover(false), bad ? 9000 : 3500);
}

export function explain(error) {
  return error instanceof TypeError && /fetch|network|load/i.test(error.message)
    ? "The server cannot be reached."
    : error.message;
}

export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Browsers offer the clipboard only to localhost and over HTTPS, and a table's network has neither.
    const box = make("textarea", { value: text, className: "unseen" });
    (one("dialog[open]") ?? document.body).append(box);
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    if (!copied) return void prompt("Copy this:", text);
  }
  toast(`${what} copied.`);
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A link that others can open, even if this page was reached as localhost. */
export function shareable(path) {
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  return ((isLocal && document.body.dataset.address) || location.origin) + path;
}
