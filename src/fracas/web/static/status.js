// Whether the server has what the page shows, and whether a result still belongs to its input.

import { cited } from "./page.js";

const WORDS = { unsent: "Not sent yet", pending: "Saving", saved: "Saved", failed: "Not saved." };

/** A label that says how an edit stands. Its `data-state` is unsent, pending, saved or failed. */
export class EditStatus {
  #label;
  #words;

  constructor(label, words = {}) {
    this.#label = label;
    this.#words = { ...WORDS, ...words };
    label.classList.add("edit-status");
    label.role = "status";
  }

  show(state, error = null) {
    this.#label.dataset.state = state;
    this.#label.replaceChildren(this.#words[state], ...(error ? [" ", ...cited(error)] : []));
  }

  /** Follow a request. It gives what the request gives, and a failure stays on the page. */
  async during(request) {
    this.show("pending");
    try {
      const answer = await request;
      this.show("saved");
      return answer;
    } catch (error) {
      this.show("failed", error);
      throw error;
    }
  }
}

/** Whether a request that failed so may succeed if it is sent again as it is. */
export const isPassing = (error) => !error.status || [429, 502, 503, 504].includes(error.status);

/** A part of the page that is worked out from some input, which may be any plain data. */
export class Result {
  #box;
  #shownFor = null;
  #wanted = null;

  constructor(box) {
    this.#box = box;
  }

  get isStale() {
    return this.#wanted === null || this.#shownFor !== this.#wanted;
  }

  /** Say what the input is by now, or null if that is unsettled. What was made from another is marked stale. */
  follow(input) {
    this.#wanted = input === null ? null : JSON.stringify(input);
    this.#mark();
  }

  /** Show the server's fragment for the input that was sent. */
  show(input, html) {
    this.#shownFor = JSON.stringify(input);
    this.#box.innerHTML = html;
    this.#mark();
  }

  #mark() {
    this.#box.classList.toggle("stale", this.isStale);
  }
}
