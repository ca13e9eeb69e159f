// Taking back whatever replaced or removed work.

import { all, make, one } from "./page.js";

const MOST_STEPS = 100;
const OFFER_LASTS = 15_000;

let fading;

/** Say what has just been done, beside a button that calls `takeBack`. */
export function offerUndo(done, takeBack) {
  withdrawUndo();
  const onclick = () => {
    withdrawUndo();
    return takeBack();
  };
  const offer = make("div", { id: "undo-offer", role: "status", popover: "manual" });
  offer.append(make("span", {}, done), make("button", { onclick }, "Undo"));
  // Outside an open dialog, nothing can be clicked.
  (all("dialog[open]").at(-1) ?? document.body).append(offer);
  offer.showPopover();
  fading = setTimeout(withdrawUndo, OFFER_LASTS);
}

/** For when newer work would be lost by taking the offer. */
export function withdrawUndo() {
  clearTimeout(fading);
  one("#undo-offer")?.remove();
}

/** Earlier and later states of some work. Each step is `{ what, state }`: a change, and the state across it. */
export class Steps {
  #merging = null;

  constructor({ past = [], future = [] } = {}) {
    this.past = past;
    this.future = future;
  }

  /** Call this before a change. Changes in a row that have one `run`, as keys typed in one box do, are one step. */
  record(what, state, run = null) {
    if (run === null || run !== this.#merging) {
      this.past = [...this.past, { what, state: structuredClone(state) }].slice(-MOST_STEPS);
    }
    this.future = [];
    this.#merging = run;
    withdrawUndo();
  }

  /** Each gives the state to go to from the present one. */
  undo(state) {
    return this.#move(this.past, this.future, state);
  }

  redo(state) {
    return this.#move(this.future, this.past, state);
  }

  #move(from, to, state) {
    const step = from.pop();
    to.push({ what: step.what, state: structuredClone(state) });
    this.#merging = null;
    withdrawUndo();
    return step.state;
  }

  /** For a draft: the nearest steps each way that fit in so many characters, and at least one. */
  nearest(room) {
    const fitting = (steps) => {
      let used = 0;
      const tooFar = steps.findLastIndex((step) => {
        used += JSON.stringify(step).length;
        return used > room / 2;
      });
      return steps.slice(Math.min(tooFar + 1, steps.length - 1));
    };
    return { past: fitting(this.past), future: fitting(this.future) };
  }
}
