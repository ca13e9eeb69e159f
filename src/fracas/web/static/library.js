// Imported files, and the picker that searches their rows.

import { ask, base64 } from "./client.js";
import { files } from "./memory.js";
import { act, explain, make, on, one, toast } from "./page.js";
import { offerUndo } from "./undo.js";

const MOST_SHOWN = 60;

export class Library {
  /** The browser's own files, and those that serve this page alone. Of two with one name, the borrowed one is used. */
  #own = new Map();
  #borrowed = new Map();
  #dialog = one("#picker");
  #editor;
  #chosen = (_choice) => {};

  constructor(editor) {
    this.#editor = editor;
    on("input", "#row-search", () => this.#showRows());
    on("keydown", "#row-search", (_, event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      one("#rows button")?.click();
    });
    act("change", "#picker [type=file]", async (input) => {
      const chosen = [...input.files];
      input.value = "";
      one("#refused-files").replaceChildren();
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
  }

  /** A scenario may name a file in a folder, and a browser knows only the last part of the name. */
  namedIn(text) {
    const known = this.#files;
    // Every quotation mark may open a name, since an apostrophe in a comment pairs with nothing.
    const quoted = [...text.matchAll(/(?=(["'])(.+?)\1)/g)].map((match) => match[2]);
    const found = quoted.map((name) => [name, known.get(name) ?? known.get(name.split("/").at(-1))]);
    return Object.fromEntries(found.filter(([, file]) => file).map(([name, file]) => [name, file.content]));
  }

  /** Settles with a file's name, and perhaps a row's, once one is chosen. */
  choose() {
    this.#show();
    this.#dialog.showModal();
    one("#row-search").select();
    for (const file of this.#files.values()) if (!file.rows) this.#listRows(file);
    return new Promise((resolve) => {
      this.#chosen = resolve;
    });
  }

  #read(name, content, scenario = "") {
    return ask("/fragments/import", { body: { name, content, scenario } });
  }

  /** A link holds its files, but not their rows. */
  async #listRows(file) {
    file.rows = (await this.#read(file.name, file.content)).rows;
    this.#show();
  }

  async #import(file) {
    const [name, content, editor] = [file.name, await base64(file), this.#editor];
    if (editor.state.edits.length) await editor.settled();
    const { text, joins, rows, notes } = await this.#read(name, content, editor.text);
    if (notes.length) toast(notes.join("\n"), { bad: true });
    if (text === null) {
      const old = this.#files.get(name);
      await this.#change(name, { name, content, rows }, null, old && old.content !== content && `Replaced ${name}.`);
    } else {
      this.#dialog.close();
      const texts = editor.state.texts.with(editor.state.editing, text);
      if (joins) editor.open({ ...editor.state, texts, edits: [] }, `importing ${name}`, `Added the ship in ${name}.`);
      else editor.replace(text, name);
    }
  }

  #refuse({ name }, error) {
    const text = `${name} was not imported. ${explain(error)}`;
    one("#refused-files").append(make("p", { className: "callout bad" }, text));
    if (!this.#dialog.open) toast(text, { bad: true });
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

  #button(choice, ...content) {
    const onclick = () => {
      this.#dialog.close();
      this.#chosen(choice);
    };
    return make("button", { onclick }, ...content);
  }

  #show() {
    const item = (file) => {
      const isBorrowed = this.#borrowed.has(file.name);
      const notes = [file.rows?.length && `${file.rows.length} rows`, isBorrowed && "for this scenario only"];
      // The second half of a double click would land on the next file's button.
      const onclick = ({ detail }) => detail < 2 && this.#forget(file);
      return make(
        "li",
        {},
        make("span", {}, file.name, " ", make("small", {}, notes.filter(Boolean).join(", "))),
        this.#button({ file: file.name }, "Use"),
        make("button", { onclick, className: "quiet danger", hidden: isBorrowed }, "Forget"),
      );
    };
    one("#files").replaceChildren(...[...this.#files.values()].map(item));
    this.#showRows();
  }

  #showRows() {
    const rows = [...this.#files.values()].flatMap(({ name, rows = [] }) => rows.map((row) => [name, ...row]));
    const words = one("#row-search").value.toLowerCase().split(/\s+/);
    const matching = rows.filter((row) => words.every((word) => row.join(" ").toLowerCase().includes(word)));
    const button = ([file, row, figures]) =>
      this.#button({ file, row }, make("b", {}, row), make("small", {}, `${figures} · ${file}`));
    const shown = matching.slice(0, MOST_SHOWN);
    one("#row-search").hidden = !rows.length;
    one("#row-count").textContent = shown.length < rows.length ? `${shown.length} of ${rows.length} rows shown` : "";
    one("#rows").replaceChildren(...shown.map(button));
  }
}
