// The game master's corrections: to a hex, a unit or a treasury that is clicked, or to any path.

import { act, all, closeSheet, confirmed, one, toast } from "./page.js";
import * as seat from "./seat.js";
import { EditStatus } from "./status.js";

export const open = (table, name, hex = "") => seat.open(`/correction?${new URLSearchParams({ table, name, hex })}`);

// A hex has a box named `elements`, which hides the form's own list of them.
const typedIn = (form, name) => one(`[name=${name}]`, form).value;

/** What is in a box, as TOML. */
function written({ value, dataset: { reading } }) {
  const text = value.trim();
  if (reading === "list") return JSON.stringify(text === "none" ? [] : text.split(/\s*,\s*/).filter(Boolean));
  return reading === "number" || text === "none" ? text : JSON.stringify(text);
}

const pathOf = (form) => `${form.dataset.table}.${JSON.stringify(form.dataset.entry || typedIn(form, "entry").trim())}`;

function changesIn(form) {
  const boxes = all("[data-reading]", form).filter((box) => box.value.trim());
  if (!boxes.length) throw new Error("Fill in what should change first.");
  if (!("new" in form.dataset))
    return Object.fromEntries(boxes.map((box) => [`${pathOf(form)}.${box.name}`, written(box)]));
  return { [pathOf(form)]: `{ ${boxes.map((box) => `${box.name} = ${written(box)}`).join(", ")} }` };
}

const correct = (form, changes) =>
  seat.asSeen(form, async (tag) => {
    const body = { changes, reason: typedIn(form, "reason") };
    const status = new EditStatus(one("output", form), { saved: "", pending: "Checking" });
    const { notes } = await status.during(seat.api("/edit", { tag, body: { ...body, dry_run: true } }));
    if (!(await confirmed(notes.join("\n"), "Correct it"))) return;
    await status.during(seat.api("/edit", { tag, body }));
    seat.sent(form);
    closeSheet();
    toast("Corrected.");
  });

act("click", "[data-correct]", ({ dataset, value }) => open(dataset.correct, value, dataset.hex));
act("click", "[data-remove]", ({ form }) => correct(form, { [pathOf(form)]: "none" }));
act("submit", ".entry-correction", (form) => correct(form, changesIn(form)));
act("submit", "#correction", (form) => correct(form, { [typedIn(form, "path")]: typedIn(form, "value") }));
