// The panel that asks why, what matters, what the least is that will do, and how saved forces compare.

import { ask, digest, stream } from "./client.js";
import { act, all, cited, copy, make, on, one, press, shareable, showSheet } from "./page.js";
import { Result } from "./status.js";

const OF_FORCES = ["matchups", "points"];
const USUAL = { side: "", fact: "", target: "90%", path: "", values: "", path2: "", values2: "", seconds: "20" };

const parts = (text = "") => text.split(";").filter((part) => part.trim());
const option = (value, label = value) => make("option", { value }, label);
const numberIn = (box) => Number.parseFloat(box.value || box.placeholder);
const isNumber = (box) => box.matches("input") && /^[-+]?\d+(\.\d+)?$/.test(box.value || box.placeholder);
/** The scenario's boxes that hold a number or a choice. */
const variables = () => all("#form .field [name]").filter((box) => isNumber(box) || box.matches("select"));

/** Values to begin with: every choice, or round steps near a number. */
function valuesFor(path, kind) {
  const box = variables().find((each) => each.name === path);
  if (!box) return "";
  if (box.options) return String([...box.options].map(({ value }) => value).filter(Boolean));
  const now = numberIn(box);
  const step = [1, 2, 5, 10, 20, 50].find((size) => size * 8 >= now) ?? 100;
  const [below, above] = kind === "cheapest" ? [8, 12] : [4, 4];
  const first = now < 0 ? now - below * step : now - step * Math.min(below, Math.floor(now / step));
  return `${Number(first.toFixed(6))}..${Number((now + above * step).toFixed(6))}${step > 1 ? `:${step}` : ""}`;
}

export class StudyPanel {
  #dialog = one("#study");
  #boxes = one("#study form").elements;
  #finding = new Result(one("#finding"));
  #job = new AbortController();
  #editor;

  constructor(editor) {
    this.#editor = editor;
    act("click", "[data-study]", ({ dataset }) => this.#open({ kind: dataset.study }));
    act("click", "[data-measure]", ({ dataset }) => this.#openResult(dataset));
    on("keydown", "[data-measure]", (row, { key }) => key === "Enter" && row.click());
    act("click", ".vary", (button) => {
      const kind = this.#study.kind === "cheapest" ? "cheapest" : "sweep";
      return this.#open({ kind, path: one("[name]", button.parentElement).name, values: "" });
    });
    on("input", "#study [name]", (box) => this.#typed(box));
    on("submit", "#study form", () => this.#run({ afresh: true }));
    on("click", "#study-stop", () => this.#stop());
    act("click", "#study-share", () => {
      if (!this.#finding.isStale) this.#stop();
      return copy(editor.link().then(shareable), "Link");
    });
    act("click", "[data-replay]", async ({ dataset }) => {
      showSheet((await ask("/fragments/replay", { body: { ...editor.upload(), seed: dataset.replay } })).html);
    });
    this.#dialog.addEventListener("close", () => {
      this.#stop();
      this.#note({ isOpen: false });
    });
  }

  /** Call it whenever the scenario has been read. A link or a reload comes back to the panel. */
  follow() {
    for (const field of all("#form .field:not(:has(.aside))")) {
      const box = one("[name]", field);
      one(".vary", field)?.remove();
      const button = { className: "quiet vary", tabIndex: -1, ariaLabel: `Vary ${box.name}` };
      if (isNumber(box)) field.append(make("button", button, "Vary"));
    }
    if (this.#study.isOpen && !this.#dialog.open) this.#open({});
  }

  get #study() {
    return { ...USUAL, ...this.#editor.state.study };
  }

  #note(fields) {
    this.#editor.note({ study: { ...this.#study, ...fields } });
  }

  #openResult({ measure, mean }) {
    const side = this.#editor.found.sides.find((name) => measure === `winner=${name}`);
    const target = mean === undefined ? USUAL.target : "";
    return this.#open({ kind: side ? "why" : "sensitivity", fact: measure, target, ...(side && { side }) });
  }

  async #open(fields) {
    await this.#editor.settled();
    this.#note({ ...fields, isOpen: true });
    const { kind, path, values, forces = [] } = this.#study;
    const saved = this.#editor.saved("force");
    const alike = saved.filter(({ ruleset }) => ruleset === saved[0].ruleset).map(({ name }) => name);
    // A link carries the forces that are ticked, so none is until they are asked about.
    this.#note({
      values: values || valuesFor(path, kind),
      forces: forces.length || !OF_FORCES.includes(kind) ? forces : alike,
    });
    this.#draw();
    if (!this.#dialog.open) this.#dialog.showModal();
    this.#run({ afresh: false });
  }

  #draw() {
    const [study, { state, found }] = [this.#study, this.#editor];
    const variant = state.texts.length > 1 ? `, variant ${"AB"[state.editing]}` : "";
    const title = OF_FORCES.includes(study.kind) ? "Your saved forces" : (found.title || "This fight") + variant;
    one("#study-title").textContent = title;
    press(all(".kinds button"), one(`.kinds [data-study=${CSS.escape(study.kind)}]`));
    for (const part of all("#study [data-for]")) part.hidden = !part.dataset.for.split(" ").includes(study.kind);
    this.#boxes.side.replaceChildren(option("", "each side"), ...found.sides.map((side) => option(side)));
    for (const name of ["path", "path2"]) {
      const paths = new Set(["", ...variables().map((box) => box.name), study[name]]);
      this.#boxes[name].replaceChildren(...[...paths].map((path) => option(path)));
    }
    if (!found.sides.includes(study.side)) this.#note({ side: "" });
    for (const box of all("#study [name]:not([type=checkbox])")) box.value = this.#study[box.name] ?? "";
    const titles = new Map(study.forces.map((name) => [name, name]));
    for (const force of this.#editor.saved("force")) titles.set(force.name, force.title);
    const tick = (value) =>
      make("input", { type: "checkbox", name: "forces", value, checked: study.forces.includes(value) });
    const ticks = [...titles].map(([name, title]) => make("label", { className: "check" }, tick(name), title));
    one("#study-forces").replaceChildren(...ticks);
  }

  #typed({ name, value }) {
    if (name === "forces") this.#note({ forces: all("#study-forces :checked").map((box) => box.value) });
    else this.#note({ [name]: value });
    if (name.startsWith("path")) {
      const values = this.#boxes[name.replace("path", "values")];
      values.value = valuesFor(value, this.#study.kind);
      this.#note({ [values.name]: values.value });
    }
    this.#stop();
    this.#finding.follow(this.#request());
  }

  /** Only what bears on this kind of question, so that nothing else makes its answer stale. */
  #request() {
    const { kind, side, fact, target, path, values, path2, values2, forces, changes, costs } = this.#study;
    if (OF_FORCES.includes(kind)) {
      const { files } = this.#editor.upload(JSON.stringify(forces));
      return {
        kind,
        scenario: "",
        files,
        forces,
        changes: parts(changes),
        costs: kind === "points" ? parts(costs) : [],
      };
    }
    const vary = [path && `${path}=${values}`, path2 && `${path2}=${values2}`].filter(Boolean);
    const terms = { why: { side }, sensitivity: { fact }, sweep: { fact, vary }, cheapest: { fact, vary, target } };
    return { kind, ...this.#editor.upload(), ...terms[kind] };
  }

  /** What the person must do before there is anything to work out. */
  #wanting({ kind, forces, vary, target }) {
    if (forces) {
      const hint = "Tick two forces or more. To save one, press Save as a force beside a side of any fight.";
      return forces.length < (kind === "points" ? 1 : 2) && hint;
    }
    if (this.#editor.found.faults.length) return "Mend the scenario's faults first.";
    return (vary?.length === 0 && "Choose what to vary.") || (target === "" && "Say what it should reach.");
  }

  async #run({ afresh }) {
    this.#stop();
    const body = this.#request();
    this.#finding.follow(body);
    if (!afresh && !this.#finding.isStale) return;
    if (!afresh) this.#finding.show(null, "");
    const wanting = this.#wanting(body);
    if (wanting) return this.#say(make("p", { className: "callout" }, wanting));
    const { of, ...sample } = this.#study.sample ?? {};
    const asked = {
      ...body,
      seconds: Number(this.#study.seconds),
      sample: !afresh && of === digest(body) ? sample : null,
    };
    this.#job = new AbortController();
    const { signal } = this.#job;
    this.#say(make("progress", { ariaLabel: "Progress" }));
    try {
      for await (const { html } of stream("/fragments/study", { body: asked, signal })) {
        if (!signal.aborted) this.#take(body, html);
      }
      if (!signal.aborted) this.#stop();
    } catch (error) {
      if (!signal.aborted) this.#say(make("p", { className: "callout bad" }, ...cited(error)));
    }
  }

  /** A finding's seed and count go with the work, so that a link or a reload repeats it. */
  #take(body, html) {
    const bar = one(":scope > progress", make("div", { innerHTML: html }));
    if (bar) return this.#say(bar);
    this.#finding.show(body, html);
    this.#note({ sample: { ...JSON.parse(one("#finding [data-sample]").dataset.sample), of: digest(body) } });
  }

  #stop() {
    this.#job.abort();
    this.#say();
  }

  #say(...content) {
    one("#study-progress").replaceChildren(...content);
    one("#study-stop").hidden = !one("#study-progress progress");
  }
}
