// The form that the server lays out for a scenario: what is typed in it, its faults, and drawing it afresh.

import { FormActions, pathOf, set, spellingOut } from "./form-actions.js";
import { act, all, make, on, one } from "./page.js";

const CONTROLS = "[name], [data-name], [data-do], summary";

export class ScenarioForm {
  #form = one("#form");
  #editor;
  /** The path of what should have the focus once the form has been drawn again. */
  #next = null;

  constructor(editor, library) {
    this.#editor = editor;
    const actions = new FormActions(editor, this, library);
    on("input", "[data-reading]", (box) => this.#typed(box), this.#form);
    on("focusout", "[data-reading]", () => editor.flush(), this.#form);
    on("change", "[data-reading]", (box) => this.#finished(box), this.#form);
    act("click", "[data-do]", (button) => actions.do(button), this.#form);
    on("keydown", "[data-name]", (box, { key }) => key === "Enter" && actions.do(box.nextElementSibling), this.#form);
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

  /** With an entry gone from a list, those after it are no longer where the form says. */
  renumbering(entry) {
    entry.parentElement.closest(".group").inert = true;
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
    enter(this.#placeOf(fault) ?? this.#form);
  }

  goNextTo(path) {
    this.#next = path;
  }

  reveal(path) {
    const place = this.#at(path) ?? this.#at(path.with(-1, path.at(-1).replace(/-\d+$/, ""))); // One of a count.
    if (place) enter(place);
  }

  addTo(path) {
    one(":scope > .carried > [data-do=pick]", this.#at(path)).click();
  }

  /** The same for a control each time that the form is drawn. */
  keyOf(control) {
    const side = control.dataset.do && pathOf(control).length === 1 && control.closest("[data-side]")?.dataset.side;
    const fold = control.parentElement.dataset.fold;
    return control.name || JSON.stringify([pathOf(control), control.dataset.do, side, fold]);
  }

  focus(key) {
    const control = all(CONTROLS, this.#form).find((other) => this.keyOf(other) === key);
    control?.focus({ preventScroll: true });
    return control;
  }

  #at(path) {
    return all("[data-path]", this.#form).find((other) => `${pathOf(other)}` === `${path}`);
  }

  #draw(html) {
    const folds = new Map(all("details", this.#form).map((fold) => [fold.dataset.fold, fold.open]));
    const names = new Map(all("[data-name]", this.#form).map((box) => [this.keyOf(box), box.value]));
    const focused = all(CONTROLS, this.#form).find((control) => control.matches(":focus"));
    const [key, start, end] = focused ? [this.keyOf(focused), focused.selectionStart, focused.selectionEnd] : [];
    Object.assign(this.#form, { innerHTML: html, inert: false });
    for (const fold of all("details", this.#form)) fold.open = folds.get(fold.dataset.fold) ?? fold.open;
    for (const box of all("[data-name]", this.#form)) box.value = names.get(this.keyOf(box)) ?? "";
    const isTyping = focused?.matches("input, select") && (focused.name || focused.value);
    const next = this.#next && this.#at(this.#next);
    if (next) unfold(one(":scope > details", next) ?? next);
    if (next && !isTyping) enter(next);
    else if (focused) this.focus(key)?.setSelectionRange?.(start, end);
    this.#next = null;
  }

  /** Somebody is typing in the next box by now, so only cards' faces and the boxes' defaults are renewed. */
  #summarise(html) {
    const renewed = make("div", { innerHTML: html });
    const lines = new Map(all("[data-summary]", renewed).map((line) => [line.dataset.summary, line.childNodes]));
    const defaults = new Map(all("input[name]", renewed).map((box) => [box.name, box.placeholder]));
    for (const line of all("[data-summary]", this.#form))
      line.replaceChildren(...(lines.get(line.dataset.summary) ?? []));
    for (const box of all("input[name]", this.#form)) box.placeholder = defaults.get(box.name) ?? "";
  }

  /** The fault's own field or, if the form has none, the nearest that holds it. */
  #placeOf({ field }) {
    const holds = ({ dataset }) =>
      field.startsWith(dataset.field) && /^($|[.[])/.test(field.slice(dataset.field.length));
    const copied = field.replace(/^([^.]+\.[^.]+)-\d+(?=$|\.)/, "$1");
    const place = all("[data-field]", this.#form).findLast(holds);
    return copied !== field && place?.matches(".sides") ? this.#placeOf({ field: copied }) : place;
  }

  #mark(fault, kind) {
    const place = this.#placeOf(fault);
    if (!place || fault.isToDo) return;
    const note = make("p", { className: `fault ${kind}` }, fault.cause);
    if (fault.rule) note.append(" ", make("a", { className: "rule", href: `/rules/${fault.rule}` }, fault.rule));
    if (place.matches("details")) one(".within", place).prepend(note);
    else place.append(note);
    if (kind === "bad" && place.matches(".field")) one("[name]", place).ariaInvalid = "true";
    unfold(place);
  }

  /** An empty box removes its field and that field's comment, so it is held until the person has left it so. */
  #typed(box) {
    const changes = [
      ...spellingOut(box.closest(".field").parentElement),
      set(pathOf(box), box.value, box.dataset.reading),
    ];
    this.#editor.edit({ changes, what: `the change to ${box.name}`, box: box.name, held: !box.value.trim() });
  }

  /** A name may move a card to another side, or give it another's figures. */
  #finished(box) {
    this.#editor.flush();
    const hasLeftAList = !box.value.trim() && typeof pathOf(box).at(-1) === "number";
    if (hasLeftAList) this.renumbering(box);
    if (hasLeftAList || (box.list && box.closest(".piece"))) this.#editor.reread({ redraw: true });
  }
}

function unfold(place) {
  for (let fold = place.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

function enter(place) {
  unfold(one(":scope > details", place) ?? place);
  const isList = place.matches(".sides, .shelf, .carried");
  const controls = all(isList ? "[data-do=pick]" : "input, select, button", place);
  controls.find((control) => control.checkVisibility())?.focus();
}
