// What this browser keeps for the editor: saved fights and forces, and imported sheets.

import { ask, base64 } from "./client.js";
import { files } from "./memory.js";
import { askName } from "./naming.js";
import { act, all, explain, make, on, one, save, toast } from "./page.js";
import { offerUndo } from "./undo.js";
import { blank } from "./work.js";

const HEADINGS = { fight: "Fights", force: "Forces", sheet: "Sheets and logs" };

const bytesOf = ({ content }) => Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
const textOf = (file) => new TextDecoder().decode(bytesOf(file));
const dayOf = ({ time }) => (time ? new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" }) : "");

export const suffixOf = (text) => (/^\s*{/.test(text) ? "json" : "toml");
export const fileName = (title, suffix) =>
  `${
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "untitled"
  }.${suffix}`;

export class Library {
  /** The browser's own files, and those that serve this page alone. Of two with one name, the borrowed one is used. */
  #own = new Map();
  #borrowed = new Map();
  #dialog = one("#picker");
  #editor;
  onChange = () => {};

  constructor(editor) {
    this.#editor = editor;
    on("input", "[type=search]", () => this.#show(), this.#dialog);
    act("change", ":is(#picker, #pieces) [type=file]", async (input) => {
      const chosen = [...input.files];
      input.value = "";
      for (const list of all(".refused")) list.replaceChildren();
      for (const file of chosen) await this.#import(file).catch((error) => this.#refuse(file, error));
    });
  }

  get #files() {
    return new Map([...this.#own, ...this.#borrowed]);
  }

  /** A link's files replace none of the browser's own. With `keep`, those that it lacks become its own. */
  async load(linked, { keep }) {
    for (const file of await files.all()) this.#own.set(file.name, file);
    for (const [name, content] of Object.entries(linked)) {
      if (this.#own.get(name)?.content === content) continue;
      if (keep && !this.#own.has(name)) await this.#store(name, { name, content });
      else this.#borrowed.set(name, { name, content });
    }
    for (const file of this.#files.values()) if (!file.rows) this.#listRows(file).catch(() => {}); // Odds say why.
  }

  /** With the sheets that its forces name in their turn. */
  namedIn(text) {
    const named = this.#quotedIn(text);
    const forces = Object.keys(named).filter((name) => /\.(toml|json)$/i.test(name));
    return Object.assign({}, ...forces.map((name) => this.#quotedIn(textOf({ content: named[name] }))), named);
  }

  /** A scenario may name a file in a folder, and a browser knows only the last part of the name. */
  #quotedIn(text) {
    const known = this.#files;
    // Every quotation mark may open a name, since an apostrophe in a comment pairs with nothing.
    const quoted = [...text.matchAll(/(?=(["'])(.+?)\1)/g)].map((match) => match[2]);
    const found = quoted.map((name) => [name, known.get(name) ?? known.get(name.split("/").at(-1))]);
    return Object.fromEntries(found.filter(([, file]) => file).map(([name, file]) => [name, file.content]));
  }

  open() {
    one(".refused", this.#dialog).replaceChildren();
    this.#show();
    this.#dialog.showModal();
  }

  /** Of the kind "fight", "force" or "sheet", the latest first. */
  saved(kind) {
    const found = [...this.#files.values()].filter((file) => (file.kind ?? "sheet") === kind);
    return found.sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
  }

  /** These three are for the picker. With no `table`, all of each sheet's rows are given. */
  rows(table) {
    return this.saved("sheet").map(({ name: file, rows = [] }) => {
      const offers = rows
        .filter((row) => !table || (row[2] ?? table) === table)
        .map(([name, text]) => ({ name, text, file }));
      return { title: file, offers: offers.sort((a, b) => a.name.localeCompare(b.name)) };
    });
  }

  forces(ruleset) {
    const own = this.saved("force").filter((force) => force.ruleset === ruleset);
    return own.map((force) => ({ name: force.title, text: dayOf(force), file: force.name, isForce: true }));
  }

  names() {
    const offers = (kind) => this.saved(kind).map(({ name, title = "" }) => ({ name, text: title }));
    return ["sheet", "force"].map((kind) => ({ title: HEADINGS[kind], offers: offers(kind) }));
  }

  /** It is kept with the files that it names, in case those are forgotten. */
  async saveFight() {
    const editor = this.#editor;
    await editor.settled();
    const { title: usual = "", ruleset } = editor.found.builder ?? editor.found;
    const title = await askName("Save this fight as", "Save", usual);
    if (!title) return;
    if (title !== usual) editor.edit({ changes: [["set", ["title"], title]], what: "naming the fight" });
    await editor.settled();
    const { scenario, files: named } = editor.upload();
    await this.#save(fileName(title, suffixOf(scenario)), scenario, { kind: "fight", title, ruleset, named });
  }

  async saveForce(side) {
    const title = await askName(`Save ${side} as a force called`, "Save", side);
    if (!title) return;
    await this.#editor.settled();
    const { text, left_out } = await ask("/fragments/force", { body: { ...this.#editor.upload(), side, title } });
    const note = left_out.length ? ` Left out, as they belong to this fight: ${left_out.join(", ")}.` : "";
    const { ruleset } = this.#editor.found.builder;
    await this.#save(fileName(title, "force.toml"), text, { kind: "force", title, ruleset }, note);
  }

  async #save(name, text, about, note = "") {
    const [old, content] = [this.#own.get(name), await base64(new Blob([text]))];
    const replaced = old && old.content !== content && `Saved ${about.title}, in place of the one before.${note}`;
    await this.#change(name, { ...about, name, content, rows: [], time: Date.now() }, null, replaced);
    if (!replaced) toast(`Saved ${about.title}. It is under Files.${note}`);
  }

  async #openFight(fight) {
    const lacking = Object.entries(fight.named).filter(([name]) => !this.#files.has(name.split("/").at(-1)));
    await this.load(Object.fromEntries(lacking), { keep: false });
    this.#editor.replace(textOf(fight), fight.title);
  }

  /** As the first side of a blank fight. */
  async #openForce({ name, title, ruleset }) {
    const changes = [["enlist", [], "", "text", name]];
    this.#editor.replace(await blank(ruleset), title, [{ changes }]);
  }

  #read(name, content, scenario = "") {
    return ask("/fragments/import", { body: { name, content, scenario } });
  }

  /** A link holds its files, but not their rows. */
  async #listRows(file) {
    const { rows, saved } = await this.#read(file.name, file.content);
    Object.assign(file, saved, { rows });
    this.#show();
  }

  async #import(file) {
    const [name, content, editor] = [file.name, await base64(file), this.#editor];
    if (editor.state.edits.length) await editor.settled();
    const { text, joins, rows, notes, saved } = await this.#read(name, content, editor.text);
    if (notes.length) toast(notes.join("\n"), { bad: true });
    if (text === null) {
      const old = this.#files.get(name);
      await this.#change(
        name,
        { ...saved, name, content, rows, time: Date.now() },
        null,
        old && old.content !== content && `Replaced ${name}.`,
      );
    } else {
      one("dialog[open]")?.close();
      const texts = editor.state.texts.with(editor.state.editing, text);
      if (joins) editor.open({ ...editor.state, texts, edits: [] }, `importing ${name}`, `Added the ship in ${name}.`);
      else editor.replace(text, name);
    }
  }

  #refuse({ name }, error) {
    const text = `${name} was not imported. ${explain(error)}`;
    const list = one("dialog[open] .refused");
    if (list) list.append(make("p", { className: "callout bad" }, text));
    else toast(text, { bad: true });
  }

  /** A file that the scenario names is only borrowed from now on, so that its odds and its link still work. */
  #forget(file) {
    const inUse = Object.values(this.namedIn(this.#editor.state.texts.join("\n"))).includes(file.content);
    const done = `Forgot ${file.name}.${inUse ? " This scenario and its link still have it." : ""}`;
    return this.#change(file.name, null, inUse ? file : null, done);
  }

  /** Set what a name stands for. If `done` says that something was lost by it, that can be undone. */
  async #change(name, own, borrowed, done) {
    const [ownBefore, borrowedBefore] = [this.#own.get(name), this.#borrowed.get(name)];
    await this.#store(name, own);
    if (borrowed) this.#borrowed.set(name, borrowed);
    else this.#borrowed.delete(name);
    this.#show();
    this.#editor.reread();
    if (done) offerUndo(done, () => this.#change(name, ownBefore, borrowedBefore, ""));
  }

  async #store(name, file) {
    await (file ? files.put(file) : files.remove(name));
    if (file) this.#own.set(name, file);
    else this.#own.delete(name);
  }

  #show() {
    const words = one("#picker [type=search]").value.toLowerCase().split(/\s+/);
    const sections = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
      const matches = (file) =>
        words.every((word) => `${file.title} ${file.name} ${file.ruleset}`.toLowerCase().includes(word));
      const items = this.saved(kind)
        .filter(matches)
        .map((file) => this.#item(file));
      return items.length ? [make("h3", { className: "eyebrow" }, heading), make("ul", {}, ...items)] : [];
    });
    one("#picker [type=search]").hidden = !this.#files.size;
    one("#files").replaceChildren(...sections);
    this.onChange();
  }

  #item(file) {
    const isBorrowed = this.#borrowed.has(file.name);
    const notes = [file.ruleset, dayOf(file), file.rows?.length && `${file.rows.length} rows`];
    const small = make("small", {}, [...notes, isBorrowed && "for this scenario only"].filter(Boolean).join(", "));
    const use = () => {
      this.#dialog.close();
      return file.kind === "fight"
        ? this.#openFight(file)
        : file.kind
          ? this.#openForce(file)
          : this.#editor.use(file.name);
    };
    // The second half of a double click would land on the next file's button.
    const forget = ({ detail }) => detail < 2 && this.#forget(file);
    return make(
      "li",
      {},
      make("span", {}, make("b", {}, file.title ?? file.name), " ", small),
      make("button", { onclick: use }, file.kind ? "Open" : "Use"),
      make("button", { onclick: () => save(new Blob([bytesOf(file)]), file.name), className: "quiet" }, "Download"),
      make("button", { onclick: forget, className: "quiet danger", hidden: isBorrowed }, "Forget"),
    );
  }
}
