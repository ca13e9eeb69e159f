// Imported files, and the picker that searches their rows.

import { ask, base64 } from "./client.js";
import { files } from "./memory.js";
import { act, make, on, one, toast } from "./page.js";

const MOST_SHOWN = 60;

export class Library {
  #files = new Map();
  #dialog = one("#picker");
  #chosen = () => {};

  constructor(editor) {
    this.editor = editor;
    on("input", "#row-search", () => this.#showRows());
    on("keydown", "#row-search", (box, event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      one("#rows button")?.click();
    });
    act("change", "#picker [type=file]", async (input) => {
      const chosen = [...input.files];
      input.value = "";
      for (const file of chosen) await this.#import(file);
    });
  }

  async load() {
    for (const file of await files.all()) this.#files.set(file.name, file);
  }

  /** Files that came in a link serve this page, and replace none of the browser's own. */
  borrow(contents) {
    for (const [name, content] of Object.entries(contents)) {
      if (this.#files.get(name)?.content !== content) this.#files.set(name, { name, content, rows: [] });
    }
  }

  /** A scenario may name a file in a folder, and a browser knows only the last part of the name. */
  namedIn(text) {
    const quoted = [...text.matchAll(/"([^"\n]+)"|'([^'\n]+)'/g)].map((match) => match[1] ?? match[2]);
    const found = quoted.map((name) => [name, this.#files.get(name) ?? this.#files.get(name.split("/").at(-1))]);
    return Object.fromEntries(found.filter(([, file]) => file).map(([name, file]) => [name, file.content]));
  }

  /** Settles with a file's name, and perhaps a row's, once one is chosen. */
  choose() {
    this.#show();
    this.#dialog.showModal();
    one("#row-search").select();
    return new Promise((resolve) => (this.#chosen = resolve));
  }

  async #import(file) {
    const [name, content] = [file.name, await base64(file)];
    const { text, rows, notes } = await ask("/fragments/import", { body: { name, content, scenario: this.editor.text } });
    if (notes.length) toast(notes.join("\n"), { bad: true });
    if (text !== null) {
      this.#dialog.close();
      return this.editor.open(text);
    }
    this.#files.set(name, { name, content, rows });
    await files.put(this.#files.get(name));
    this.#show();
    await this.editor.change([], { redraw: false });
  }

  #button(choice, className, ...content) {
    const onclick = () => {
      this.#dialog.close();
      this.#chosen(choice);
    };
    return make("button", { onclick, className }, ...content);
  }

  #show() {
    const item = ({ name, rows }) => {
      const forget = () => files.remove(name).then(() => this.#files.delete(name) && this.#show());
      return make(
        "li",
        {},
        make("span", {}, name, " ", make("small", {}, rows.length ? `${rows.length} rows` : "")),
        this.#button({ file: name }, "", "Use"),
        make("button", { onclick: forget, className: "quiet danger" }, "Forget"),
      );
    };
    one("#files").replaceChildren(...[...this.#files.values()].map(item));
    this.#showRows();
  }

  #showRows() {
    const rows = [...this.#files.values()].flatMap(({ name, rows }) => rows.map((row) => [name, ...row]));
    const words = one("#row-search").value.toLowerCase().split(/\s+/);
    const matching = rows.filter((row) => words.every((word) => row.join(" ").toLowerCase().includes(word)));
    const button = ([file, row, figures]) =>
      this.#button({ file, row }, "", make("b", {}, row), make("small", {}, `${figures} · ${file}`));
    one("#row-search").hidden = !rows.length;
    one("#rows").replaceChildren(...matching.slice(0, MOST_SHOWN).map(button));
  }
}
