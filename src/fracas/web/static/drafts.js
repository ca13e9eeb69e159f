// What a person has typed and the server does not hold. It outlasts a reload, Back and a lost connection.

import { all, toast } from "./page.js";

const PREFIX = "draft:";

const read = (key) => JSON.parse(localStorage.getItem(key));

export class Draft {
  #key;
  #hasWarned = false;

  /** `name` says what it is a draft of, such as `orders/CAMPAIGN/FACTION/TURN`. */
  constructor(name) {
    this.#key = PREFIX + name;
  }

  /** The drafts whose names begin so, the latest first. */
  static under(beginning) {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + beginning));
    const times = new Map(keys.map((key) => [key, read(key).time]));
    return keys.sort((a, b) => times.get(b) - times.get(a)).map((key) => new Draft(key.slice(PREFIX.length)));
  }

  get() {
    return read(this.#key)?.value ?? null;
  }

  set(value) {
    try {
      localStorage.setItem(this.#key, JSON.stringify({ time: Date.now(), value }));
    } catch {
      this.clear(); // An older draft would come back as if it were the latest.
      if (!this.#hasWarned) toast("This browser has no room to keep a draft of your work.", { bad: true });
      this.#hasWarned = true;
    }
  }

  clear() {
    localStorage.removeItem(this.#key);
  }
}

/** Fill a form's named controls from a draft, and keep the draft up to date. Clear it once the form has been sent. */
export function keepForm(form, draft) {
  const controls = () => all("[name]:not([type=file], [type=password], button)", form);
  const isTicked = (control) => ["checkbox", "radio"].includes(control.type);
  const keyOf = (control) => (isTicked(control) ? `${control.name}=${control.value}` : control.name);
  const held = (control) => (isTicked(control) ? "checked" : "value");
  const kept = new Map(draft.get() ?? []);
  for (const control of controls()) {
    if (kept.has(keyOf(control))) control[held(control)] = kept.get(keyOf(control));
  }
  form.oninput = () => {
    for (const control of controls()) kept.set(keyOf(control), control[held(control)]);
    draft.set([...kept]);
  };
}
