// One faction's orders for one turn: the sheet that the server holds, and the rows being written in its place.

import { Draft } from "./drafts.js";
import { draftName } from "./seat.js";
import { Steps } from "./undo.js";

const ROOM_FOR_STEPS = 200_000;

/** The same for any two rows that say the same. */
const textOf = (cells) => {
  const tidy = Object.entries(cells).map(([column, text]) => [column, text.trim().replace(/\s+/g, " ")]);
  return JSON.stringify(tidy.filter(([, text]) => text).sort());
};
export const filled = (rows) => rows.filter((cells) => textOf(cells) !== "[]");
export const isSame = (rows, others) => String(filled(rows).map(textOf)) === String(filled(others).map(textOf));

/** A key for each row that follows what it says, wherever it stands. Twins are told apart by their order. */
function keysOf(rows) {
  const seen = new Map();
  return rows.map(textOf).map((text) => `${text}${seen.set(text, (seen.get(text) ?? 0) + 1).get(text)}`);
}

const byKey = (rows, values) => new Map(keysOf(rows).map((key, place) => [key, values[place]]));

export class OrderSheet {
  #prefix;
  #draft;
  #findings = new Map();

  /** `held` is the server's: its faction, turn and version, and its rows, each with its cells and its verdict. */
  constructor(held) {
    this.#prefix = draftName(`orders/${encodeURIComponent(held.faction)}/`);
    this.#draft = new Draft(this.#prefix + held.turn);
    const kept = this.#draft.get();
    this.held = held;
    this.steps = new Steps(kept?.steps);
    this.rows = kept?.isUnsent ? kept.rows : this.heldRows;
    /** The server's version from which these rows were begun. */
    this.basis = kept?.isUnsent && this.isUnsent ? kept.basis : held.version;
  }

  get heldRows() {
    return this.held.rows.map((row) => row.cells);
  }

  get isUnsent() {
    return !isSame(this.rows, this.heldRows);
  }

  /** Whether another sheet has been submitted since these rows were begun. */
  get isOvertaken() {
    return this.basis !== this.held.version;
  }

  /** Take news of the server's sheet. Rows that have not been sent stay. */
  hold(held) {
    const wasUnsent = this.isUnsent;
    this.held = held;
    if (!wasUnsent && this.isUnsent) this.change("the newer sheet", this.heldRows);
    this.keep();
  }

  /** The server has taken a sheet that was sent when the rows were `before`. What has been typed since stays. */
  submitted(held, before) {
    this.held = held;
    this.basis = held.version;
    if (this.rows === before && this.isUnsent) this.change("the submitted sheet", this.heldRows);
    this.keep();
  }

  /** `run` joins this change to the last, for Undo, if that had the same. */
  change(what, rows, run = null) {
    this.steps.record(what, this.rows, run);
    this.rows = rows;
    this.keep();
  }

  /** `way` is undo or redo. */
  step(way) {
    this.rows = this.steps[way](this.rows);
    this.keep();
  }

  keep() {
    const { isUnsent, rows, held } = this;
    if (!isUnsent) this.basis = held.version;
    this.#draft.set({ turn: held.turn, basis: this.basis, isUnsent, rows, steps: this.steps.nearest(ROOM_FOR_STEPS) });
  }

  /** The latest draft for an earlier turn that was never sent. The rest have served their purpose. */
  leftOver() {
    const earlier = Draft.under(this.#prefix).filter((draft) => draft.get().turn < this.held.turn);
    for (const draft of earlier) if (!draft.get().isUnsent || !filled(draft.get().rows).length) draft.clear();
    return earlier.find((draft) => draft.get());
  }

  /** Remember what was found in these rows, and how the legal ones were `read`. Both count them from 1. */
  judge(rows, faults, read = []) {
    const perRow = rows.map((_, place) => ({
      faults: faults.filter((fault) => fault.line === place + 1),
      read: read.find(({ row }) => row === place + 1),
    }));
    this.#findings = byKey(rows, perRow);
  }

  /** For each row, what was found in it, and the server's row if it holds one that says the same. */
  verdicts() {
    const taken = byKey(this.heldRows, this.held.rows);
    return keysOf(this.rows).map((key) => ({ ...this.#findings.get(key), taken: taken.get(key) }));
  }
}
