// The editor for a faction's orders.

import { base64, Refused } from "./client.js";
import { cellsOf, choose, explained, mark, offer, rowOf } from "./order-row.js";
import { filled, isSame, OrderSheet } from "./order-sheet.js";
import { act, all, confirmed, make, on, one, save, toast } from "./page.js";
import * as seat from "./seat.js";
import { EditStatus } from "./status.js";
import { offerUndo } from "./undo.js";

const TYPING_PAUSE = 200;

const [list, receipt, menu] = [one("#rows"), one("#receipt"), one("#faction")];
const status = new EditStatus(one("#order-status"), {
  unsent: "Not submitted. This browser keeps your draft.",
  pending: "Submitting",
  saved: "",
  failed: "Not submitted.",
});
const faction = () => seat.state.seat ?? menu.value;
const counted = (rows) => `${rows.length} ${rows.length === 1 ? "order" : "orders"}`;
const rowsShown = () => [...list.children].map(cellsOf);
const note = (className, ...content) => make("p", { className }, ...content);
const button = (label, onclick) => make("button", { type: "button", className: "quiet", onclick }, label);
const fetchSheet = (query) => seat.fragment(`/sheet?${new URLSearchParams(query)}`);

let sheet;
let aiming;
/** The box for which choices are offered. */
let choosing;
let checking;
let checks = 0;
let fetches = 0;
let isSending = false;

/** Follow the campaign. */
export async function keepUp() {
  const { role, factions, turn } = seat.state;
  if (role === "gm" && menu.length !== factions.length) {
    menu.replaceChildren(...factions.map((name) => make("option", { value: name }, name)));
    menu.hidden = false;
  }
  const isOther = ({ faction: name, turn: number }) =>
    !sheet || sheet.held.faction !== name || sheet.held.turn !== number;
  one("#order-paper").hidden = isOther({ faction: faction(), turn });
  const mine = ++fetches;
  const held = await fetchSheet({ faction: faction() });
  if (mine !== fetches) return;
  if (isOther(held)) {
    sheet = new OrderSheet(held);
    receipt.replaceChildren();
  } else {
    sheet.hold(held);
  }
  offerEarlier(held);
  one("#order-paper").hidden = false;
  draw();
  checkSoon(0);
}

function checkSoon(pause) {
  clearTimeout(checking);
  checks++;
  one("#budget").ariaBusy = "true";
  checking = setTimeout(check, pause);
}

/** Have the rows read as they stand. Nothing is stored, so a failure loses nothing, and submitting would report it. */
async function check() {
  const [mine, rows, box] = [checks, rowsShown(), choosing?.isConnected && choosing];
  const cell = box ? [[...list.children].indexOf(box.closest(".order")), box.name] : null;
  const found = await seat
    .fragment("/preview", { body: { faction: sheet.held.faction, rows, cell } })
    .catch(() => null);
  if (mine !== checks || !found) return;
  const left = (unit, { left, pool }) => make("span", {}, make("b", {}, `${left} ${unit}`), ` left of ${pool}`);
  Object.assign(one("#budget"), { ariaBusy: null }).replaceChildren(left("RP", found.rp), left("MP", found.mp));
  sheet.judge(rows, found.faults, found.rows);
  markRows();
  if (box) offer(box, found.choices);
}

function chooseFor(box) {
  if (box === choosing) return;
  for (const strip of all(".choices", list)) strip.replaceChildren();
  choosing?.classList.remove("choosing");
  choosing = box;
  choosing.classList.add("choosing");
  checkSoon(0);
}

function offerEarlier({ earlier }) {
  const choice = (value, label) => make("option", { value }, label);
  const sheets = earlier.map(({ version, rows }) => choice(version, `Sheet ${version}: ${counted(rows)}`));
  fill(one("#earlier"), [choice("", "Earlier sheets"), ...sheets.reverse()]);
  one("#earlier").hidden = !earlier.length;
}

/** A menu that is right already is left alone, since it may be open. */
function fill(menu, options) {
  if (menu.innerHTML !== options.map((option) => option.outerHTML).join("")) menu.replaceChildren(...options);
}

/** A hex clicked on the map goes into the Target or Path that has the cursor. Says whether there was one. */
export function takeHex(hex) {
  const box = aiming;
  if (!box?.offsetParent) return false;
  const before = box.value;
  box.value = box.name === "path" ? `${before} ${hex}`.trim() : hex;
  edit(`hex ${hex}`, rowsShown());
  if (box.name === "path") box.focus({ preventScroll: true });
  else aim(null);
  if (box.name === "target" && before) offerUndo(`The target was ${before}, and is now ${hex}.`, () => step("undo"));
  return true;
}

function aim(box) {
  aiming?.classList.remove("aiming");
  aiming = box;
  aiming?.classList.add("aiming");
}

function edit(what, rows, run = null) {
  sheet.change(what, rows, run);
  receipt.replaceChildren();
  draw();
  checkSoon(TYPING_PAUSE);
}

function replace(what, rows, done) {
  const hadRows = filled(sheet.rows).length;
  edit(what, rows);
  if (hadRows) offerUndo(done, () => step("undo"));
}

function step(way) {
  sheet.step(way);
  receipt.replaceChildren();
  draw();
  checkSoon(0);
}

function draw() {
  const rows = sheet.rows.length ? sheet.rows : [{}];
  // Rows that are already right are left alone, since one of them may have the cursor.
  const isShown =
    rows.length === list.children.length && rows.every((row, n) => isSame([row], [cellsOf(list.children[n])]));
  if (!isShown) list.replaceChildren(...rows.map(rowOf));
  markRows();
  if (!isSending) status.show(sheet.isUnsent ? "unsent" : "saved");
  one("#order-undo").disabled = !sheet.steps.past.length;
  one("#order-redo").disabled = !sheet.steps.future.length;
  one("#submit-orders").disabled = seat.state.begun;
  one("#standing").replaceChildren(standing());
  one("#order-news").replaceChildren(...news());
}

function markRows() {
  const verdicts = sheet.verdicts();
  for (const [place, row] of [...list.children].entries()) mark(row, verdicts[place] ?? {});
}

/** What the server holds, whatever the form shows. */
function standing() {
  const { turn, version, rows, mp, rp } = sheet.held;
  if (!version && rows.length) return note("callout", `Unless you submit, last turn's repeat: ${counted(rows)}.`);
  if (!version) return note("faint", `Nothing has been submitted for turn ${turn}.`);
  const total = `${counted(rows)}, for ${mp} MP and ${rp} RP`;
  if (sheet.isUnsent) return note("callout warn", `Until you submit these rows, an earlier sheet stands: ${total}.`);
  if (rows.some((row) => row.faults.length)) return note("callout bad", "Some orders can no longer stand. Mend them.");
  return note(`callout ${rows.length ? "good" : "warn"}`, `Submitted for turn ${turn}: ${total}.`);
}

function* news() {
  if (sheet.isOvertaken) {
    const load = () => replace("the newer sheet", sheet.heldRows, "Your draft has made way for the newer sheet.");
    const text = `Another sheet, of ${counted(sheet.held.rows)}, has been submitted since you began this draft.`;
    yield note("callout warn", text, button("Show that instead", load));
  }
  const draft = sheet.leftOver();
  if (draft) {
    const kept = draft.get();
    const bring = () => {
      draft.clear();
      edit("the unsent rows", filled([...sheet.rows, ...kept.rows]));
    };
    const drop = () => {
      draft.clear();
      draw();
      offerUndo("The draft is dropped.", () => {
        draft.set(kept);
        draw();
      });
    };
    const text = `Your draft of ${counted(filled(kept.rows))} for turn ${kept.turn} was never submitted.`;
    yield note("callout warn", text, button("Add it here", bring), button("Drop it", drop));
  }
}

/** `orders` has either the rows or a file. */
async function submit(orders) {
  if (isSending) return toast("Wait for the last sheet to arrive, and send this one again.", { bad: true });
  const [mine, before] = [sheet, sheet.rows];
  const { faction, turn, version, rows } = mine.held;
  const overtaken = `This replaces the sheet of ${counted(rows)} that was submitted since you began.`;
  if (mine.isOvertaken && !(await confirmed(overtaken, "Replace it"))) return;
  receipt.replaceChildren();
  status.show("pending");
  isSending = true;
  try {
    const { warnings } = await seat.api("/orders", { body: { turn, faction, replaces: version, ...orders } });
    const held = await fetchSheet({ faction }).catch(() => null); // The sheet has been taken, whatever becomes of this.
    if (held?.turn === turn) mine.submitted(held, before);
    if (mine === sheet) receipt.append(...warnings.map(({ message }) => note("callout warn", message)));
  } catch (error) {
    isSending = false;
    if (mine !== sheet) throw error;
    return showRefusal(error, orders);
  }
  isSending = false;
  await keepUp();
}

async function showRefusal(error, orders) {
  if (!(error instanceof Refused)) return status.show("failed", error);
  if (error.faults[0].field === "empty") {
    const question = `This sheet gives no orders. It would withdraw the ${counted(sheet.held.rows)} that you submitted.`;
    draw();
    return (await confirmed(question, "Withdraw them")) && submit({ ...orders, empty: true });
  }
  if (error.status === 409) await keepUp();
  if (orders.rows) sheet.judge(orders.rows, error.faults);
  draw();
  status.show("failed");
  for (const fault of error.faults.filter(({ line }) => !(orders.rows && line))) {
    receipt.append(note("callout bad", fault.line ? `Row ${fault.line}, ` : "", ...explained(fault)));
  }
  (one(".verdict-line:is(.bad, .warn)") ?? receipt).scrollIntoView({ block: "nearest" });
}

act("submit", "#order-form", () => submit({ rows: sheet.rows }));
act("change", "#upload", async (input) => {
  const [file] = input.files;
  input.value = "";
  await submit({ sheet: { name: file.name, content: await base64(file) } });
});
act("click", "#suggest", async () => {
  const mine = sheet;
  const { rows } = await seat.fragment(`/suggestion?${new URLSearchParams({ faction: faction() })}`);
  if (mine === sheet) replace("the suggestion", rows, "The suggestion has replaced your rows.");
});
act("click", "#template", async () => {
  const { faction, turn } = sheet.held;
  const template = await seat.fetchFile(`/template?${new URLSearchParams({ faction })}`);
  save(await template.blob(), `orders-${faction}-turn-${turn}.xlsx`);
});
act("click", "[data-drop]", (drop) => {
  const row = drop.closest("li");
  row.remove();
  edit("removing a row", rowsShown());
  if (filled([cellsOf(row)]).length) offerUndo("The order is removed.", () => step("undo"));
});
on("change", "#earlier", (chosen) => {
  const { version, rows } = sheet.held.earlier.find(({ version }) => String(version) === chosen.value);
  chosen.value = "";
  replace(`sheet ${version}`, rows, `Sheet ${version} has replaced your rows. Submit it to make it stand.`);
});
on("click", "#add-row", () => {
  one("input", list.appendChild(rowOf({}))).focus();
  edit("adding a row", rowsShown());
});
on("change", "#faction", keepUp);
on("click", "#order-undo", () => step("undo"));
on("click", "#order-redo", () => step("redo"));
on("input", ".order input", (box) => edit("typing", rowsShown(), box));
on("keydown", ".order input", (box, event) => {
  if (["Enter", "ArrowDown"].includes(event.key)) event.preventDefault();
  if (event.key === "ArrowDown") one(".choices button", box.closest(".order"))?.focus();
});
on("focusin", ".order input", chooseFor);
act("click", ".choices button", (chip) => {
  const next = choose(choosing, chip);
  edit(`choosing ${chip.value}`, rowsShown());
  chooseFor(next);
  // On a touch screen the cursor would bring up a keyboard over the choices.
  if (chip.value.endsWith("=") || matchMedia("(hover: hover)").matches) next.focus();
});
on("focusin", ".order :is([name=target], [name=path])", aim);
// The cursor may go to the map, to zoom or drag it. Anywhere else, and a click on the map only tells of its hex.
on("focusout", "main", (_, { relatedTarget }) => one(".scene").contains(relatedTarget) || aim(null));
