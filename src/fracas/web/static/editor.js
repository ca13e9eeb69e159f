// A scenario's text, and the form that the server lays out for it. The text is the truth; the form sends changes to it.

import { ask, pack, unpack } from "./client.js";
import { Library } from "./library.js";
import { all, make, on, one, press, save, toast } from "./page.js";

const PAUSE = 400;
const pathOf = (element) => JSON.parse(element.closest("[data-path]")?.dataset.path ?? "[]");
const set = (path, typed, reading = "value") => ["set", path, typed, reading];

export class Editor {
  #box = one("#text textarea");
  #form = one("#form");
  #library = new Library(this);
  #work = Promise.resolve();
  #typing;

  /** `onRead` is given the server's findings whenever the scenario has changed. */
  constructor(onRead) {
    this.onRead = onRead;
    this.#listen();
    this.#listenToForm();
  }

  get text() {
    return this.#box.value;
  }

  /** A scenario with the files that it names, as the server takes it. */
  upload(scenario = this.text) {
    return { scenario, files: this.#library.namedIn(scenario) };
  }

  /** The texts in the page's link or, failing that, an example. */
  async opening() {
    await this.#library.load();
    try {
      const shared = location.hash && (await unpack(location.hash.slice(1)));
      if (shared) return this.#library.borrow(shared.files ?? {}), shared;
    } catch {
      toast("That link has been cut short, so here is an example instead.", { bad: true });
    }
    const name = new URLSearchParams(location.search).get("example") ?? one("#example optgroup option").value;
    return { texts: [await example(name)] };
  }

  /** A link's fragment, which carries the files too. */
  fragment(shared) {
    return pack({ ...shared, files: this.#library.namedIn(shared.texts.join("\n")) });
  }

  open(text) {
    return this.#inTurn(() => {
      this.#box.value = text;
      this.#form.replaceChildren();
      return this.#read([], true);
    });
  }

  change(changes, { redraw = true } = {}) {
    return this.#inTurn(() => this.#read(changes, redraw));
  }

  /** Once all that has been typed is in the text. */
  settled() {
    return this.#work;
  }

  #inTurn(task) {
    const done = this.#work.then(task);
    this.#work = done.catch(() => {});
    return done;
  }

  async #read(changes, redraw) {
    const form = !this.#form.hidden;
    const upload = { ...this.upload(), files: this.#library.namedIn(this.text + JSON.stringify(changes)) };
    const found = await ask("/fragments/editor", { body: { ...upload, changes, form } });
    if (changes.length) this.#box.value = found.scenario;
    if (form && redraw) this.#draw(found.form);
    else if (form) this.#summarise(found.form);
    this.found = found;
    this.#number();
    this.#showFaults();
    this.onRead(found);
  }

  #draw(html) {
    const folds = new Map(all("details", this.#form).map((fold) => [fold.dataset.fold, fold.open]));
    const focused = this.#form.contains(document.activeElement) && document.activeElement.name;
    this.#form.innerHTML = html;
    for (const fold of all("details", this.#form)) {
      fold.open = folds.get(fold.dataset.fold) ?? (fold.open || (folds.size > 0 && fold.matches(".group")));
    }
    if (focused) all("[name]", this.#form).find((box) => box.name === focused)?.focus();
  }

  /** Somebody is typing in the next box by now, so only the lines that sum up closed tables are renewed. */
  #summarise(html) {
    const summaries = (form) => all(".group", form).map((group) => [group.dataset.fold, one("small", group)]);
    const renewed = new Map(summaries(make("div", { innerHTML: html })));
    for (const [fold, line] of summaries(this.#form)) line.textContent = renewed.get(fold)?.textContent;
  }

  #number() {
    const faulty = new Set(this.found?.faults.filter((fault) => !fault.file).map((fault) => fault.line));
    const number = (_, place) => make("div", { className: faulty.has(place + 1) ? "faulty" : "" }, String(place + 1));
    one("#gutter").replaceChildren(...this.text.split("\n", 5000).map(number));
  }

  #showFaults() {
    for (const old of all(".fault", this.#form)) old.remove();
    for (const box of all("[aria-invalid]", this.#form)) box.ariaInvalid = null;
    const { faults, warnings } = this.found;
    const items = [...faults, ...warnings].map((fault) => {
      const kind = faults.includes(fault) ? "bad" : "warn";
      this.#mark(fault, kind);
      const text = fault.line && !fault.file ? `Line ${fault.message}` : fault.message;
      return make("li", { className: kind }, make("button", { onclick: () => this.#goTo(fault) }, text));
    });
    one("#faults").replaceChildren(...items);
  }

  /** The fault's own field or, if the form has none, the nearest that holds it. */
  #placeOf({ field }) {
    const holds = ({ dataset }) => field.startsWith(dataset.field) && /^($|[.[])/.test(field.slice(dataset.field.length));
    return all("[data-field]", this.#form).findLast(holds);
  }

  #mark(fault, kind) {
    const place = this.#placeOf(fault);
    if (!place) return;
    const note = make("p", { className: `fault ${kind}` }, fault.cause + (fault.rule ? ` [${fault.rule}]` : ""));
    if (place.matches("details")) one(".within", place).prepend(note);
    else place.append(note);
    if (kind === "warn") return;
    if (place.matches(".field")) one("[name]", place).ariaInvalid = "true";
    for (let fold = place; (fold = fold.closest("details")); fold = fold.parentElement) fold.open = true;
  }

  #goTo(fault) {
    if (!this.#form.hidden) return void one("input, select, button", this.#placeOf(fault) ?? this.#form)?.focus();
    const lines = this.text.split("\n").slice(0, fault.line ?? 1);
    const end = lines.join("\n").length;
    this.#box.focus();
    this.#box.setSelectionRange(end - lines.at(-1).length, end);
    this.#box.scrollTop = one("#gutter").children[lines.length - 1].offsetTop - this.#box.clientHeight / 2;
  }

  #listen() {
    on("change", "#example", async (menu) => {
      const name = menu.value;
      menu.value = "";
      if (name) await this.open(await example(name));
    });
    on("click", "[data-mode]", (button) => {
      press(all("[data-mode]"), button);
      this.#form.hidden = button.dataset.mode !== "form";
      one("#text").hidden = !this.#form.hidden;
      if (!this.#form.hidden) return this.change([]);
    });
    on("click", "#save", () => {
      save(new Blob([this.text]), `${this.found.title || "scenario"}.${/^\s*{/.test(this.text) ? "json" : "toml"}`);
    });
    on("click", "#open-files", () => this.#library.choose().then((choice) => this.#insert(choice)));
    this.#box.addEventListener("scroll", () => (one("#gutter").scrollTop = this.#box.scrollTop));
    this.#box.addEventListener("input", () => {
      this.#number();
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.change([]), PAUSE);
    });
  }

  #listenToForm() {
    const listen = (type, selector, handle) => on(type, selector, handle, this.#form);
    listen("change", "[data-reading]", (box) => {
      // Clearing an entry of a list renumbers those after it.
      const redraw = !box.value && typeof pathOf(box).at(-1) === "number";
      this.change([set(pathOf(box), box.value, box.dataset.reading)], { redraw });
    });
    listen("click", "[data-remove]", (button) => this.change([set(pathOf(button), "")]));
    listen("click", "[data-add]", (button) => this.#add(button));
    listen("keydown", "[data-name]", (box, event) => event.key === "Enter" && this.#add(box.nextElementSibling));
    listen("click", "[data-pick]", async (button) => this.#pick(button, await this.#library.choose()));
  }

  #namesIn(button) {
    const depth = pathOf(button).length;
    return all("[data-path]", button.closest("details")).map((entry) => pathOf(entry)[depth]);
  }

  #add(button) {
    const [path, { add, blank }] = [pathOf(button), button.dataset];
    if (add !== "name") return this.change([[add === "item" ? "add" : "set", path, blank, "value"]]);
    const name = button.previousElementSibling.value.trim();
    if (name && !this.#namesIn(button).includes(name)) return this.change([set([...path, name], blank)]);
    toast(name ? `There is already one called ${name}.` : "Give it a name first.", { bad: true });
    button.previousElementSibling.focus();
  }

  #pick(button, { file, row }) {
    const [path, changes] = [pathOf(button), [["attach", [], file, "text"]]];
    if (row && button.dataset.pick === "entry") {
      const [taken, stem] = [this.#namesIn(button), row.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "_")];
      let name = stem;
      for (let copy = 2; taken.includes(name); copy++) name = `${stem}_${copy}`;
      changes.push(set([...path, name, button.dataset.key], row, "text"));
    } else if (row && button.dataset.pick === "sheet-row") {
      const box = one("[name]", button.parentElement);
      const isList = box.dataset.reading === "texts";
      changes.push(set(path, isList && box.value ? `${box.value}, ${row}` : row, isList ? "texts" : "text"));
    }
    return this.change(changes);
  }

  /** In the text, a name goes in at the cursor, and nothing else is touched. */
  #insert({ file, row }) {
    if (!this.#form.hidden) return this.change([["attach", [], file, "text"]]);
    this.#box.setRangeText(JSON.stringify(row ?? file));
    this.#box.focus();
    return this.change([]);
  }
}

async function example(name) {
  return (await ask(`/api/examples/${encodeURIComponent(name)}`)).scenario;
}
