// What the form's buttons do. Each becomes an edit for the editor.

import { askName, folded, tidy } from "./naming.js";
import { all, one, toast } from "./page.js";
import { Picker } from "./picker.js";

export const pathOf = (element) => JSON.parse(element.closest("[data-path]")?.dataset.path ?? "[]");
export const set = (path, typed, reading = "value") => ["set", path, typed, reading];
const nameOf = (path) => (typeof path.at(-1) === "number" ? `${path.at(-2)} ${path.at(-1) + 1}` : path.at(-1));
const sideOf = (button) => (pathOf(button).length === 1 && button.closest("[data-side]")?.dataset.side) || "";

/** The changes that write out the shorthand, or the profile's fields, that an element lies within. */
export function spellingOut(element) {
  const holder = element.closest("[data-spelling-out]");
  return holder ? [...spellingOut(holder.parentElement), ...JSON.parse(holder.dataset.spellingOut)] : [];
}

export class FormActions {
  #editor;
  #form;
  #library;
  #picker = new Picker();

  constructor(editor, form, library) {
    this.#editor = editor;
    this.#form = form;
    this.#library = library;
    library.onChange = () => this.#picker.refresh();
  }

  do(button) {
    const path = pathOf(button);
    const first = spellingOut(button);
    const edit = (what, changes, more = {}) => this.#editor.edit({ changes: [...first, ...changes], what, ...more });
    const add = (change, next) => {
      this.#form.goNextTo(next);
      edit(`adding ${nameOf(next)}`, [change]);
    };
    const actions = {
      "add-table": () => add(set(path, button.dataset.blank), path),
      "add-item": () => add(["add", path, button.dataset.blank, "value"], [...path, this.#namesIn(path).length]),
      "add-name": () => this.#addNamed(button, add),
      "spell-out": () => add(first.at(-1), path),
      copy: () => edit(`copying ${nameOf(path)}`, [["copy", path]]),
      drop: () => edit(`taking away ${button.value}`, [["drop", path, button.value]]),
      find: () => this.#find(button, edit),
      pick: () => this.#pick(button, edit),
      remove: () => this.#remove(button, edit),
      rename: () => this.#rename(path, edit),
      "rename-side": () => this.#renameSide(button, edit),
      "save-force": () => this.#library.saveForce(sideOf(button)),
    };
    return actions[button.dataset.do]();
  }

  /** The names in a map or a list, those on their way included. */
  #namesIn(path) {
    const drawn = all("#form [data-path]").map(pathOf);
    const queued = this.#editor.state.edits.flatMap(({ changes }) => changes.map((change) => change[1]));
    const inside = (other) => other.length > path.length && path.every((key, depth) => key === other[depth]);
    return [...new Set([...drawn, ...queued].filter(inside).map((other) => other[path.length]))];
  }

  #addNamed(button, add) {
    const [path, box] = [pathOf(button), button.previousElementSibling];
    const name = tidy(box.value);
    const twin = this.#namesIn(path).find((other) => folded(other) === folded(name));
    if (!name || twin) {
      box.focus();
      return toast(twin ? `There is already one called ${twin}.` : "Give it a name first.", { bad: true });
    }
    box.value = "";
    add(set([...path, name], button.dataset.blank), [...path, name]);
  }

  #remove(button, edit) {
    const [path, entry] = [pathOf(button), button.closest("[data-path]")];
    entry.inert = true;
    if (typeof path.at(-1) === "number") this.#form.renumbering(entry);
    this.#form.goNextTo(path.slice(0, -1));
    edit(`removing ${nameOf(path)}`, [set(path, "")], { done: `Removed ${nameOf(path)}.` });
  }

  async #rename(path, edit) {
    const [within, old] = [path.slice(0, -1), path.at(-1)];
    const others = this.#namesIn(within).filter((other) => other !== old);
    const name = await askName(`A new name for ${old}`, "Rename", old, others);
    if (!name || name === old) return;
    this.#form.goNextTo([...within, name]);
    this.#editor.freeze();
    edit(`renaming ${old}`, [["rename", path, name]]);
  }

  async #renameSide(button, edit) {
    const [path, old] = [pathOf(button), sideOf(button)];
    const others = all("section[data-side]").map(({ dataset }) => dataset.side);
    const name = await askName(
      `A new name for ${old}`,
      "Rename",
      old,
      others.filter((other) => other !== old),
    );
    if (!name || name === old) return;
    this.#form.goNextTo(path);
    this.#editor.freeze();
    edit(`renaming ${old}`, [["rename-side", path, name, "text", "", old]]);
  }

  /** A rule set with no ready-made entries for a shelf does not say which rows of a sheet belong on it. */
  #sheets(shelf) {
    const { offers, readsSheets } = this.#editor.found.builder;
    return readsSheets ? this.#library.rows(shelf in offers ? shelf : null) : [];
  }

  async #pick(button, edit) {
    const [path, side, { shelf, kind }] = [pathOf(button), sideOf(button), button.dataset];
    const { offers, ruleset, readsSheets } = this.#editor.found.builder;
    const listed = (offers[shelf] ?? []).map(([name, text, isOwn]) => ({ name, text, isOwn }));
    const own = kind === "names" ? listed.filter(({ isOwn }) => isOwn) : [];
    const usual = listed.filter(({ name, isOwn }) => !isOwn && !own.some((other) => other.name === name));
    const groups = () => [
      { title: "Saved forces", offers: side ? this.#library.forces(ruleset) : [] },
      { title: "In this fight", offers: own },
      ...this.#sheets(shelf),
      { title: "Ready-made", offers: usual },
    ];
    const take = ({ name, file = "", isForce }) =>
      edit(`adding ${name}`, [[isForce ? "enlist" : "pick", path, name, "text", file, side]]);
    const takesFiles = Boolean(side) || (readsSheets && ["cards", "weapons"].includes(shelf));
    const key = this.#form.keyOf(button);
    await this.#picker.open({ title: button.ariaLabel, groups, take, takesFiles });
    this.#form.focus(key);
  }

  async #find(button, edit) {
    const [path, box] = [pathOf(button), one("[name]", button.parentElement)];
    const write = (name) => (box.dataset.reading === "texts" ? ["add", path, name, "text"] : set(path, name, "text"));
    if (button.dataset.format === "sheet") {
      const take = ({ name }) => edit(`choosing ${name}`, [write(name)]);
      return this.#picker.open({
        title: "Choose a file",
        groups: () => this.#library.names(),
        take,
        once: true,
        takesFiles: true,
      });
    }
    // Whatever else is written for this entry would override the row that is chosen.
    const fellows = box.dataset.reading === "texts" ? [] : all("[name]", button.closest(".piece, .group") ?? box);
    const others = fellows.filter((other) => other !== box && other.value).map(pathOf);
    const cleared = others.map((other) => nameOf(other).replaceAll("_", " ")).join(", ");
    const take = ({ name, file }) =>
      edit(`choosing ${name}`, [["attach", [], file], write(name), ...others.map((other) => set(other, ""))], {
        done: cleared && `${path.at(-2)} has the figures of ${name}. Cleared: ${cleared}.`,
      });
    await this.#picker.open({
      title: "Choose a row",
      groups: () => this.#sheets(path.at(-3)),
      take,
      once: true,
      takesFiles: true,
    });
  }
}
