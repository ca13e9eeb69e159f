// The list from which pieces, weapons, traits and forces are picked. It can stay open, so that each takes one tap.

import { make, on, one } from "./page.js";

const MOST_SHOWN = 500;

/**
 * @typedef {{name: string, text: string, file?: string, isForce?: boolean}} Offer
 * @typedef {{title: string, offers: Offer[]}} Group
 */

export class Picker {
  #dialog = one("#pieces");
  #search = one("#pieces [type=search]");
  /** @type {() => Group[]} */
  #groups = () => [];
  #take = (_offer) => {};
  #counts = new Map();

  constructor() {
    on("input", "[type=search]", () => this.refresh(), this.#dialog);
    this.#search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      one("#offers button")?.click();
    });
  }

  /** Calls `take` with each offer that is chosen, and settles when the list is closed. */
  open({ title, groups, take, once = false, takesFiles = false }) {
    this.#groups = groups;
    this.#take = (offer) => {
      take(offer);
      if (once || offer.isForce) this.#dialog.close();
    };
    this.#counts.clear();
    this.#search.value = "";
    one("h2", this.#dialog).textContent = title;
    one("#picked").textContent = "";
    one(".upload", this.#dialog).hidden = !takesFiles;
    one(".refused", this.#dialog).replaceChildren();
    this.#dialog.showModal();
    this.refresh();
    // On a phone the keyboard would cover the list.
    if (matchMedia("(pointer: fine)").matches) this.#search.focus();
    return new Promise((resolve) => this.#dialog.addEventListener("close", resolve, { once: true }));
  }

  refresh() {
    if (!this.#dialog.open) return;
    const words = this.#search.value.toLowerCase().split(/\s+/);
    const says = (text) => words.every((word) => text.toLowerCase().includes(word));
    const sections = this.#groups().flatMap(({ title, offers }) => {
      const found = offers.filter(({ name, text }) => says(`${name} ${text}`));
      found.sort((a, b) => Number(says(b.name)) - Number(says(a.name)));
      const rest = found.length > MOST_SHOWN ? `: search to see the other ${found.length - MOST_SHOWN}` : "";
      const buttons = found.slice(0, MOST_SHOWN).map((offer) => this.#button(offer));
      return found.length ? [make("h3", { className: "eyebrow" }, title + rest), make("div", {}, ...buttons)] : [];
    });
    const nothing = make("p", { className: "faint" }, this.#search.value ? "Nothing matches." : "There are none yet.");
    one("#offers").replaceChildren(...(sections.length ? sections : [nothing]));
  }

  #button(offer) {
    const key = `${offer.file}/${offer.name}`;
    const badge = make("i", { className: "badge good" }, this.#counts.has(key) ? `+${this.#counts.get(key)}` : "");
    const onclick = () => {
      this.#counts.set(key, (this.#counts.get(key) ?? 0) + 1);
      badge.textContent = `+${this.#counts.get(key)}`;
      one("#picked").textContent = `${[...this.#counts.values()].reduce((sum, count) => sum + count)} added`;
      if (this.#search.matches(":focus")) this.#search.select();
      this.#take(offer);
    };
    return make("button", { onclick }, make("b", {}, offer.name), badge, make("small", {}, offer.text));
  }
}
