// The scenario editor. The text is the truth: the form's edits wait in a queue until the server has made them in it.

import { ask } from "./client.js";
import { fileName, Library, suffixOf } from "./library.js";
import { act, all, explain, make, on, one, press, ruleLink, save, toast } from "./page.js";
import { ScenarioForm } from "./scenario-form.js";
import { EditStatus, isPassing } from "./status.js";
import { Tabletop } from "./tabletop.js";
import { offerUndo } from "./undo.js";
import { blank, example, fresh, Work } from "./work.js";

const TYPING_PAUSE = 500;
const RETRY_PAUSE = 2000;
const PATIENCE = 60_000;
const MOST_LINES_NUMBERED = 5000;
const WORDS = {
  unsent: "Editing",
  pending: "Checking",
  saved: "Up to date",
  failed: "Your changes are kept in this browser, but not checked yet.",
};

export class Editor {
  #box = one("#text textarea");
  #library = new Library(this);
  #work = new Work(this.#library);
  #form = new ScenarioForm(this, this.#library);
  #tabletop = new Tabletop(this, this.#form);
  #status = new EditStatus(one("#edit-status"), WORDS);
  #listeners;
  /** Counts the changes that the server must hear of, and the last of them that it has. */
  #changes = 0;
  #changesRead = 0;
  #needsDrawing = true;
  #catchingUp = null;
  #sent = null;
  #timer;
  #visits = 0;

  /**
   * `onRead` is given the server's findings once they are of the scenario as it stands. `onPending` is called when they
   * cease to be, and `onOpen` when the whole state has been replaced.
   */
  constructor({ onRead, onPending = () => {}, onOpen = () => {} }) {
    this.#listeners = { onRead, onPending, onOpen };
  }

  async start() {
    await this.#work.open();
    this.#listen();
    this.#listenToText();
    this.#show(this.state);
  }

  get state() {
    return this.#work.state;
  }

  get text() {
    return this.state.texts[this.state.editing];
  }

  get isSettled() {
    return this.#changesRead === this.#changes && !this.state.edits.length;
  }

  /** A scenario with the files that it names, as the server takes it. */
  upload(scenario = this.text) {
    return { scenario, files: this.#library.namedIn(scenario) };
  }

  /** The files that this browser keeps of a kind: "fight", "force" or "sheet". */
  saved(kind) {
    return this.#library.saved(kind);
  }

  link(page, state) {
    return this.#work.link(page, state);
  }

  /** Keep some fields of the page's own with the work. */
  note(fields) {
    Object.assign(this.state, fields);
    this.#work.keep();
  }

  /** Go to another state. `what` names that as a step to undo, and `done` tells of work that it has replaced. */
  open(state, what = "", done = "") {
    if (what) this.#work.steps.record(what, this.state);
    this.#show(state);
    if (done) offerUndo(done, () => this.#step("undo"));
  }

  /** Put another fight in the place of this one, with its variant and all that was asked about it. */
  replace(text, title, edits = []) {
    this.#form.clear();
    this.open({ ...fresh([text]), edits }, `opening ${title}`, `${title} has replaced your scenario.`);
  }

  /**
   * Queue changes to the text. An edit that is being typed names its `box`, and one that is `held` waits for `flush`.
   * @param {{changes: any[], what: string, done?: string, box?: string, held?: boolean, redraw?: boolean}} edit
   */
  edit({ what, done, redraw = false, ...edit }) {
    const { edits } = this.state;
    this.#work.steps.record(what, this.state, edit.box ? `${this.#visits} ${edit.box}` : null);
    if (edit.box && edits.at(-1)?.box === edit.box && edits.at(-1) !== this.#sent) edits.pop();
    this.#release();
    edits.push(edit);
    this.#needsDrawing ||= redraw || !edit.box;
    this.#changed(edit.box ? TYPING_PAUSE : 0);
    if (done) offerUndo(done, () => this.#step("undo"));
  }

  /** Have the scenario read again, as when a file that it names has changed. */
  reread({ redraw = false } = {}) {
    this.#needsDrawing ||= redraw;
    this.#changed(0);
  }

  /** Once all that has been typed is in the text, and checked. It fails if the server cannot do that. */
  async settled() {
    while (!this.isSettled) {
      this.#release();
      await this.#catchUp();
    }
  }

  /** The person has left the box, so there is no more typing to wait for. */
  flush() {
    this.#release();
    this.#catchUpAfter(0);
  }

  /** What is drawn is of another text, and must not be used until it has been drawn again. */
  freeze() {
    this.#form.freeze();
    this.#tabletop.freeze();
  }

  #release() {
    for (const edit of this.state.edits) edit.held = false;
  }

  #show(state) {
    this.#work.state = state;
    this.#release();
    this.freeze();
    this.#listeners.onOpen();
    this.reread({ redraw: true });
  }

  #step(direction) {
    one("#mishap").hidden = true;
    this.#show(this.#work.steps[direction](this.state));
  }

  #changed(pause) {
    this.#changes++;
    this.#keep();
    this.#status.show(this.state.edits.at(-1)?.held ? "unsent" : "pending");
    this.#listeners.onPending();
    this.#catchUpAfter(pause);
  }

  #keep() {
    this.#work.keep();
    if (this.#box.value !== this.text) this.#box.value = this.text;
    // The server's answer to an edit would overwrite whatever was typed here meanwhile.
    this.#box.readOnly = this.state.edits.length > 0;
    const { past, future } = this.#work.steps;
    for (const [button, step] of [
      [one("#undo"), past.at(-1)],
      [one("#redo"), future.at(-1)],
    ]) {
      Object.assign(button, { disabled: !step, title: step ? `${button.textContent} ${step.what}` : "" });
    }
  }

  #catchUpAfter(pause) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#catchUp().catch(() => {}), pause); // The status shows a failure.
  }

  #catchUp() {
    this.#catchingUp ??= this.#sendAll().finally(() => {
      this.#catchingUp = null;
    });
    return this.#catchingUp;
  }

  async #sendAll() {
    try {
      while (!this.isSettled && !this.state.edits[0]?.held) await this.#send(this.state);
    } catch (error) {
      this.#status.show("failed", error);
      if (isPassing(error)) this.#catchUpAfter(RETRY_PAUSE);
      throw error;
    }
  }

  async #send(state) {
    const [edit, count] = [state.edits[0], this.#changes];
    const changes = edit?.changes ?? [];
    const files = this.#library.namedIn(this.text + JSON.stringify(changes));
    const body = { scenario: this.text, files, changes, form: this.#form.isShown };
    this.#sent = edit;
    try {
      const found = await ask("/fragments/editor", { body, signal: AbortSignal.timeout(PATIENCE) });
      if (state !== this.state) return;
      if (edit) state.texts[state.editing] = found.scenario;
      this.#dequeue(edit);
      if (count !== this.#changes || state.edits.length) return;
      this.#changesRead = count;
      this.#report(found);
    } catch (error) {
      if (state !== this.state) return;
      if (!edit || isPassing(error)) throw error;
      toast(`That change was not made: ${explain(error)}`, { bad: true });
      this.#dequeue(edit);
      this.reread({ redraw: true });
    } finally {
      this.#sent = null;
    }
  }

  #dequeue(edit) {
    if (edit) this.state.edits.shift();
    this.#keep();
  }

  #report(found) {
    this.found = found;
    if (this.#form.isShown) {
      this.#form.show(found, this.#needsDrawing);
      this.#tabletop.show(found);
    }
    this.#needsDrawing = false;
    this.#numberLines();
    const item = (fault, className) => {
      const { field, cause, rule, line, file, message } = fault;
      const whole = file || !line ? message : this.#form.isShown && field ? `${field}: ${cause}` : `Line ${message}`;
      const button = make("button", { onclick: () => this.#goTo(fault) }, whole.replace(` [${rule}]`, ""));
      return make("li", { className }, button, rule ? ruleLink(rule) : "");
    };
    const faults = found.faults.filter((fault) => !fault.isToDo);
    const items = [...faults.map((f) => item(f, "bad")), ...found.warnings.map((f) => item(f, "warn"))];
    one("#faults").replaceChildren(...items);
    this.#status.show("saved");
    this.#listeners.onRead(found);
  }

  #numberLines() {
    const faulty = new Set(this.found?.faults.filter((fault) => !fault.file).map((fault) => fault.line));
    const number = (_, place) => make("div", { className: faulty.has(place + 1) ? "faulty" : "" }, String(place + 1));
    one("#gutter").replaceChildren(...this.text.split("\n", MOST_LINES_NUMBERED).map(number));
  }

  #goTo(fault) {
    if (this.#form.isShown) return this.#form.goTo(fault);
    const lines = this.text.split("\n").slice(0, (!fault.file && fault.line) || 1);
    const end = lines.join("\n").length;
    this.#box.focus();
    this.#box.setSelectionRange(end - lines.at(-1).length, end);
    this.#box.scrollTop = one("#gutter").children[lines.length - 1]?.offsetTop - this.#box.clientHeight / 2;
  }

  #listen() {
    on("change", "#example", async (menu) => {
      const { value, text, dataset } = menu.selectedOptions[0];
      menu.value = "";
      if (value) this.replace(await (dataset.blank ? blank(dataset.blank) : example(value)), text);
    });
    on("click", "[data-mode]", (button) => {
      press(all("[data-mode]"), button);
      one("#text").hidden = button.dataset.mode === "form";
      one("#form").hidden = button.dataset.mode !== "form";
      this.freeze();
      this.reread({ redraw: true });
    });
    on("click", "#undo, #redo", (button) => this.#step(button.id));
    on("keydown", "body", (_, { key, ctrlKey, metaKey, shiftKey, target }) => {
      const isOurs = (ctrlKey || metaKey) && key.toLowerCase() === "z" && !target.closest("input, textarea, dialog");
      if (isOurs) one(shiftKey ? "#redo" : "#undo").click();
    });
    on("focusin", "#editor", () => this.#visits++);
    act("click", "#download", async () => {
      if (this.state.edits.length) await this.settled();
      save(new Blob([this.text]), fileName(this.found?.title || "scenario", suffixOf(this.text)));
      const named = Object.keys(this.upload().files).join(", ");
      if (named) toast(`Keep ${named} beside it. Each can be downloaded under Files.`);
    });
    on("click", "#open-files", () => this.#library.open());
    act("click", "#save", () => this.#library.saveFight());
  }

  #listenToText() {
    this.#box.addEventListener("scroll", () => one("#gutter").scroll(0, this.#box.scrollTop));
    this.#box.addEventListener("input", () => this.#typed());
  }

  #typed() {
    this.#work.steps.record("typing", this.state, `${this.#visits} text`);
    this.state.texts[this.state.editing] = this.#box.value;
    this.#numberLines();
    this.#changed(TYPING_PAUSE);
  }

  /** Have the scenario read a sheet. In the text its name goes in at the cursor, and nothing else is touched. */
  async use(file) {
    await this.settled();
    if (this.#form.isShown) {
      this.edit({ changes: [["attach", [], file]], what: `using ${file}` });
      await this.settled();
      if (file in this.upload().files) toast(`The scenario reads ${file}.`);
    } else {
      this.#box.focus();
      this.#box.setRangeText(JSON.stringify(file));
      this.#typed();
    }
  }
}
