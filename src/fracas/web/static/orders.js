// A faction's order sheet, edited in the page or uploaded.

import { Refused, base64 } from "./client.js";
import { act, all, make, on, one, save } from "./page.js";
import * as seat from "./seat.js";

const [list, receipt, menu] = [one("#rows"), one("#receipt"), one("#faction")];
const whose = () => (menu.value ? { faction: menu.value } : {});
const cellsOf = (row) => Object.fromEntries(all("input", row).map((box) => [box.name, box.value]));
let turn;
let aiming;
let loaded;

/** Follow the campaign. What is being typed stays until the turn, or the sheet on the server, changes. */
export async function keepUp(campaign) {
  if (campaign.role === "gm" && menu.hidden) {
    menu.append(...campaign.factions.map((faction) => make("option", { value: faction }, faction)));
    menu.hidden = false;
  }
  one("#order-form").inert = campaign.begun;
  turn = campaign.turn;
  const desk = await fetchDesk();
  if (loaded !== signature(desk)) lay(desk);
}

/** A hex clicked on the map goes into the Target or Path that had the cursor. Says whether there was one. */
export function takeHex(hex) {
  if (!aiming?.offsetParent) return false;
  aiming.value = aiming.name === "path" ? `${aiming.value} ${hex}`.trim() : hex;
  aiming.focus({ preventScroll: true });
  return true;
}

const fetchDesk = (asked = {}) => seat.fragment(`/desk?${new URLSearchParams({ ...whose(), ...asked })}`);
const signature = ({ rows }) => JSON.stringify([turn, menu.value, rows]);

/** Show the sheet that the server has or, in its place, a draft. */
function lay(desk, { rows, units } = desk) {
  loaded = signature(desk);
  one("#unit-choices").replaceChildren(...Object.entries(units).map(([value, at]) => make("option", { value }, at)));
  list.replaceChildren(...(rows.length ? rows : [{}]).map(rowOf));
  receipt.replaceChildren();
}

function rowOf(cells) {
  const row = one("#order-row").content.firstElementChild.cloneNode(true);
  for (const box of all("input", row)) box.value = cells[box.name] ?? "";
  summarise(row);
  return row;
}

function summarise(row) {
  const filled = all("details input", row).filter((box) => box.value);
  one("summary", row).textContent = filled.map((box) => `${box.name}: ${box.value}`).join(" · ") || "More";
}

function note(className, text) {
  return make("p", { className }, text);
}

/** Beside its row if that is in the page, and otherwise under the form. */
function showFault({ line, file, field, cause, rule }) {
  const text = `${field && `${field}: `}${cause}${rule ? ` [${rule}]` : ""}`;
  const row = !file && list.children[line - 1];
  if (!row) return receipt.append(note("callout bad", line ? `Row ${line}, ${text}` : text));
  row.append(note("verdict-line bad", text));
  const box = all("input", row).find(({ name }) => name === field);
  if (box) box.ariaInvalid = "true";
  if (box?.closest("details")) box.closest("details").open = true;
}

async function submit(orders) {
  for (const old of all(".verdict-line", list)) old.remove();
  for (const box of all("[aria-invalid]", list)) box.ariaInvalid = null;
  receipt.replaceChildren();
  try {
    const taken = await seat.api("/orders", { body: { turn, ...whose(), ...orders } });
    lay(await fetchDesk());
    taken.orders.forEach(({ order, mp, rp }, place) => {
      list.children[place]?.append(note("verdict-line good", `${order} (${mp} MP, ${rp} RP)`));
    });
    const total = `Submitted for turn ${taken.turn}: ${taken.orders.length} orders, for ${taken.mp} MP and ${taken.rp} RP.`;
    receipt.append(note("callout good", total), ...taken.warnings.map(({ message }) => note("callout warn", message)));
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    receipt.append(note("callout bad", "These orders were not taken. Any earlier ones still stand."));
    error.faults.forEach(showFault);
  }
  (one(".verdict-line.bad") ?? receipt).scrollIntoView({ block: "nearest" });
}

act("submit", "#order-form", () => submit({ rows: [...list.children].map(cellsOf) }));
act("change", "#upload", async (input) => {
  const [file] = input.files;
  input.value = "";
  await submit({ sheet: { name: file.name, content: await base64(file) } });
});
act("click", "#suggest", async () => lay(await fetchDesk(), await fetchDesk({ suggest: true })));
act("click", "#template", async () => {
  const sheet = await seat.fetchFile(`/template?${new URLSearchParams(whose())}`);
  save(await sheet.blob(), `orders-turn-${turn}.xlsx`);
});
on("change", "#faction", async () => lay(await fetchDesk()));
on("click", "#add-row", () => one("input", list.appendChild(rowOf({}))).focus());
on("click", "[data-drop]", (button) => button.closest("li").remove());
on("input", ".order", summarise);
on("focusin", ".desk", (_, { target }) => (aiming = target.matches("[name=target], [name=path]") ? target : null));
