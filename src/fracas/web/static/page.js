// Small tools for every page. Only the server's own fragments are ever set as HTML; all else is set as text.

// A selector does not tell the type checker what kind of element it finds.
/** @type {(selector: string, within?: ParentNode) => any} */
export const one = (selector, within = document) => within.querySelector(selector);
/** @type {(selector: string, within?: ParentNode) => any[]} */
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
/** `content` is text, or a list of texts and nodes. */
export function toast(content, { bad = false } = {}) {
  const box = one("#toast");
  box.togglePopover(false); // Shown afresh, it lies above any open dialog.
  box.replaceChildren(...[content].flat());
  Object.assign(box, { className: bad ? "bad" : "" }).showPopover();
  clearTimeout(fading);
  fading = setTimeout(() => box.togglePopover(false), bad ? 9000 : 3500);
}

/** Ask before something that cannot simply be undone. `verb` is the button that goes ahead. */
export function confirmed(question, verb) {
  const dialog = one("#confirmation");
  one("p", dialog).textContent = question;
  one("[value=yes]", dialog).textContent = verb;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

export function explain(error) {
  return error instanceof TypeError && /fetch|network|load/i.test(error.message)
    ? "The server cannot be reached."
    : error.message;
}

export const ruleLink = (id) => make("a", { className: "rule", href: `/rules/${encodeURIComponent(id)}` }, id);

/** As `explain`, but as texts and nodes, with a link for each rule that the faults cite. */
export function cited(error) {
  const rules = (error.faults ?? []).map((fault) => fault.rule);
  const parts = explain(error).split(/(\[[\w-]+\])/);
  return parts.map((part) => (rules.includes(part.slice(1, -1)) ? ruleLink(part.slice(1, -1)) : part));
}

/** `what` names the text to the user, and so says whether it is private. `text` may be a promise. */
export async function copy(text, what) {
  const content = await text;
  if (await isCopied(content)) return toast(`${what} copied.`);
  // A browser lets a page copy only just after a click, and a slow server may have outlasted that.
  const box = make("textarea", { value: content, readOnly: true, rows: 6, ariaLabel: what });
  one("#copying .stack").replaceChildren(make("p", {}, `${what}: press Copy, or copy it by hand.`), box);
  one("#copying .primary").onclick = async () => {
    if (!(await isCopied(content))) return box.select();
    one("#copying").close();
    toast(`${what} copied.`);
  };
  one("#copying").showModal();
  box.select();
}

async function isCopied(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // That clipboard is offered only to localhost and over HTTPS, and a table's network has neither.
    const [box, focused] = [make("textarea", { value: text, className: "unseen" }), one(":focus")];
    (all("dialog[open]").at(-1) ?? document.body).append(box);
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    focused?.focus({ preventScroll: true });
    return copied;
  }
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
