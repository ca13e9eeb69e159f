// The form that the server lays out for a scenario. Whatever is done in it becomes an edit for the editor.

import { act, all, make, on, one, toast } from "./page.js";

const pathOf = (element) => JSON.parse(element.closest("[data-path]")?.dataset.path ?? "[]");
const set = (path, typed, reading = "value") => ["set", path, typed, reading];
const nameOf = (path) => (typeof path.at(-1) === "number" ? `${path.at(-2)} ${path.at(-1) + 1}` : path.at(-1));
const folded = (name) =>
  String(name)
    .toLowerCase()
    .replace(/[\s_-]/g, "");

export class ScenarioForm {
  #form = one("#form");
  #editor;
  /** The path of what should have the focus once the form has been drawn again. */
  #next = null;

  constructor(editor, library) {
    this.#editor = editor;
    on("input", "[data-reading]", (box) => this.#typed(box), this.#form);
    on("focusout", "[data-reading]", () => editor.flush(), this.#form);
    on("change", "[data-reading]", (box) => this.#finished(box), this.#form);
    act("click", "[data-remove]", (button) => this.#remove(button.closest("details")), this.#form);
    act("click", "[data-add]", (button) => this.#add(button), this.#form);
    on("keydown", "[data-name]", (box, { key }) => key === "Enter" && this.#add(box.nextElementSibling), this.#form);
    on("click", "[data-pick]", async (button) => this.#pick(button, await library.choose()), this.#form);
  }

  get isShown() {
    return !this.#form.hidden;
  }

  clear() {
    this.#form.replaceChildren(make("p", { className: "faint working" }, "Reading the scenario"));
  }

  /** It is the form of another text, and must not be used until it has been drawn again. */
  freeze() {
    this.#form.inert = true;
  }

  show(found, redraw) {
    if (redraw) this.#draw(found.form);
    else this.#summarise(found.form);
    for (const old of all(".fault", this.#form)) old.remove();
    for (const box of all("[aria-invalid]", this.#form)) box.ariaInvalid = null;
    for (const fault of found.faults) this.#mark(fault, "bad");
    for (const warning of found.warnings) this.#mark(warning, "warn");
  }

  goTo(fault) {
    const place = this.#placeOf(fault) ?? this.#form;
    unfold(place);
    one("input, select, button", place)?.focus();
  }

  #draw(html) {
    const keyOf = (box) => box.name || `${pathOf(box)}+`;
    const boxes = () => all("[name], [data-name]", this.#form);
    const folds = new Map(all("details", this.#form).map((fold) => [fold.dataset.fold, fold.open]));
    const names = new Map(all("[data-name]", this.#form).map((box) => [keyOf(box), box.value]));
    const focused = boxes().find((box) => box.matches(":focus"));
    const [focusedKey, start, end] = focused ? [keyOf(focused), focused.selectionStart, focused.selectionEnd] : [];
    Object.assign(this.#form, { innerHTML: html, inert: false });
    for (const fold of all("details", this.#form)) {
      fold.open = folds.get(fold.dataset.fold) ?? (fold.open || this.#isJustAdded(fold));
    }
    for (const box of all("[data-name]", this.#form)) box.value = names.get(keyOf(box)) ?? "";
    const isTyping = focused && (focused.name || focused.value);
    const box = (isTyping || !this.#next) && boxes().find((other) => keyOf(other) === focusedKey);
    if (box) {
      box.focus();
      box.setSelectionRange?.(start, end);
    } else if (this.#next) {
      const place = all("[data-path]", this.#form).find((other) => `${pathOf(other)}` === `${this.#next}`);
      one("input, select, button", place ?? this.#form)?.focus();
    }
    this.#next = null;
  }

  #isJustAdded(fold) {
    return Boolean(this.#next?.every((key, depth) => key === pathOf(fold)[depth]));
  }

  /** Somebody is typing in the next box by now, so only the lines that sum up closed tables are renewed. */
  #summarise(html) {
    const renewed = all(".group", make("div", { innerHTML: html }));
    const lines = new Map(renewed.map((group) => [group.dataset.fold, one("small", group).textContent]));
    for (const group of all(".group", this.#form)) one("small", group).textContent = lines.get(group.dataset.fold);
  }

  /** The fault's own field or, if the form has none, the nearest that holds it. */
  #placeOf({ field }) {
    const holds = ({ dataset }) =>
      field.startsWith(dataset.field) && /^($|[.[])/.test(field.slice(dataset.field.length));
    return all("[data-field]", this.#form).findLast(holds);
  }

  #mark(fault, kind) {
    const place = this.#placeOf(fault);
    if (!place) return;
    const note = make("p", { className: `fault ${kind}` }, fault.cause + (fault.rule ? ` [${fault.rule}]` : ""));
    if (place.matches("details")) one(".within", place).prepend(note);
    else place.append(note);
    if (kind === "bad" && place.matches(".field")) one("[name]", place).ariaInvalid = "true";
    unfold(place);
  }

  /** An empty box removes its field and that field's comment, so it is held until the person has left it so. */
  #typed(box) {
    const changes = [set(pathOf(box), box.value, box.dataset.reading)];
    this.#editor.edit({ changes, what: `the change to ${box.name}`, box: box.name, held: !box.value.trim() });
  }

  #finished(box) {
    this.#editor.flush();
    if (box.value.trim() || typeof pathOf(box).at(-1) !== "number") return;
    this.#renumbering(box);
    this.#editor.reread({ redraw: true });
  }

  /** With an entry gone from a list, those after it are no longer where the form says. */
  #renumbering(entry) {
    entry.parentElement.closest(".group").inert = true;
  }

  #remove(group) {
    const path = pathOf(group);
    group.inert = true;
    if (typeof path.at(-1) === "number") this.#renumbering(group);
    this.#next = path.slice(0, -1);
    const name = nameOf(path);
    this.#editor.edit({ changes: [set(path, "")], what: `removing ${name}`, done: `Removed ${name}.` });
  }

  /** The names in the map that a button adds to, those on their way included. */
  #namesIn(button) {
    const path = pathOf(button);
    const drawn = all("[data-path]", this.#form).map(pathOf);
    const queued = this.#editor.state.edits.flatMap(({ changes }) => changes.map((change) => change[1]));
    const inside = (other) => other.length > path.length && path.every((key, depth) => key === other[depth]);
    return [...new Set([...drawn, ...queued].filter(inside).map((other) => other[path.length]))];
  }

  #add(button) {
    const [path, { add, blank }] = [pathOf(button), button.dataset];
    const edit = (change, next) => {
      this.#next = next;
      this.#editor.edit({ changes: [change], what: `adding ${nameOf(next)}` });
    };
    if (add === "table") return edit(set(path, blank), path);
    if (add === "item") return edit(["add", path, blank, "value"], [...path, this.#namesIn(button).length]);
    const box = button.previousElementSibling;
    const name = box.value.trim().replace(/\s+/g, " ");
    const twin = this.#namesIn(button).find((other) => folded(other) === folded(name));
    if (!name || twin) {
      box.focus();
      return toast(twin ? `There is already one called ${twin}.` : "Give it a name first.", { bad: true });
    }
    box.value = "";
    edit(set([...path, name], blank), [...path, name]);
  }

  #pick(button, { file, row }) {
    const [path, changes] = [pathOf(button), [["attach", [], file, "text"]]];
    const box = one("[name]", button.parentElement);
    let done = "";
    if (row && button.dataset.pick === "entry") {
      const [taken, stem] = [this.#namesIn(button).map(folded), row.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "_")];
      let name = stem;
      for (let copy = 2; taken.includes(folded(name)); copy++) name = `${stem}_${copy}`;
      this.#next = [...path, name];
      changes.push(set([...path, name, button.dataset.key], row, "text"));
    } else if (row && button.dataset.pick === "sheet-row" && box.dataset.reading === "texts") {
      changes.push(["add", path, row, "text"]);
    } else if (row && button.dataset.pick === "sheet-row") {
      // Whatever else is written for this entry would override the row that has just been chosen.
      const others = all("[name]", button.closest(".group")).filter((other) => other !== box && other.value);
      changes.push(set(path, row, "text"), ...others.map((other) => set(pathOf(other), "")));
      const cleared = others.map((other) => nameOf(pathOf(other)).replaceAll("_", " ")).join(", ");
      done = cleared && `${path.at(-2)} has the figures of ${row}. Cleared: ${cleared}.`;
    }
    this.#editor.edit({ changes, what: `choosing ${row ?? file}`, done });
  }
}

function unfold(place) {
  for (let fold = place.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}
