// One row of the order editor: the boxes that its order reads, its verdict, and what is offered for a box.

import { all, make, one, ruleLink } from "./page.js";

const COLUMNS = JSON.parse(one("#order-row").dataset.columns);

const squashed = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const line = (kind, ...content) => make("p", { className: `verdict-line ${kind}` }, ...content);
const priced = ({ understood, mp, rp }) => `${understood.join("; ")} (${mp} MP, ${rp} RP)`;
const optionsIn = (box) => box.value.split(/\s*[,;]\s*/).filter(Boolean);

export const cellsOf = (row) => Object.fromEntries(all("input", row).map((box) => [box.name, box.value]));

export function rowOf(cells) {
  const row = one("#order-row").content.firstElementChild.cloneNode(true);
  for (const box of all("input", row)) box.value = cells[box.name] ?? "";
  return row;
}

export function explained({ field, cause, rule }) {
  return [`${field && `${field}: `}${cause}`, ...(rule ? [" ", ruleLink(rule)] : [])];
}

/** `taken` is the server's row if it holds this one, and `read` how it would read it if it were submitted. */
export function mark(row, { faults = [], taken = null, read = null }) {
  const cells = cellsOf(row);
  const reads = COLUMNS[squashed(cells.order + cells.item)] ?? COLUMNS[squashed(cells.order)];
  const shown = { unit: "", order: "", ...(reads && { ...reads, notes: "" }) };
  for (const box of all("input", row)) {
    const isFaulty = faults.some(({ field }) => field === box.name);
    box.ariaInvalid = isFaulty && box.value ? "true" : null;
    box.classList.toggle("wanted", isFaulty && !box.value);
    box.placeholder = shown[box.name] ?? (box.name === "unit" ? "" : "not read");
    box.parentElement.hidden = !(box.name in shown || box.value || isFaulty || box.matches(":focus"));
    box.parentElement.classList.toggle("unused", !(box.value || isFaulty || ["unit", "order"].includes(box.name)));
  }
  one("[name=unit]", row).placeholder = reads && !("unit" in reads) ? "none needed" : "";
  const lines = faults.map((fault) => line(cells[fault.field] === "" ? "warn" : "bad", ...explained(fault)));
  if (taken?.faults.length) return say(row, [line("bad", `It can no longer stand: ${taken.faults.join("; ")}`)]);
  if (!faults.length && (taken || read)) lines.push(line(taken ? "good" : "faint", priced(taken ?? read)));
  return say(row, lines);
}

const say = (row, lines) => one(".verdicts", row).replaceChildren(...lines);

export function offer(box, choices) {
  const held = box.name === "options" ? optionsIn(box) : [box.value];
  const button = ({ value, note, path }) => {
    const chip = make("button", { type: "button", value, ariaPressed: String(held.includes(value)) }, value);
    if (note) chip.append(make("small", {}, note));
    if (path !== null) chip.dataset.path = path;
    return chip;
  };
  const [row, strip] = [box.closest(".order"), one(".choices", box.closest(".order"))];
  strip.replaceChildren(...choices.map(button));
  // On a phone the foot of the row is too far from the box.
  (matchMedia("(max-width: 40rem)").matches ? box.parentElement : one(".verdicts", row)).after(strip);
}

/** Write a choice in its box. Gives the box to go on with. */
export function choose(box, { value, dataset }) {
  const row = box.closest(".order");
  if (box.name === "options") {
    const others = optionsIn(box).filter((text) => text.split("=")[0] !== value.split("=")[0]);
    box.value = (optionsIn(box).includes(value) ? others : [...others, value]).join(", ");
    return box;
  }
  box.value = value;
  if (dataset.path !== undefined) one("[name=path]", row).value = dataset.path;
  mark(row, {});
  const next = { unit: ["order", "item", "target"], order: ["item", "target"], item: ["target"] }[box.name] ?? [];
  const boxes = next.map((name) => one(`label:not([hidden]) > [name=${name}]`, row));
  return boxes.find((each) => each && !each.value) ?? one("[name=notes]", row);
}
