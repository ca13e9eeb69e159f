// Setting up a game: its scenario, who plays each seat, and which of them is the host.

import { keepForm } from "./drafts.js";
import { Editor } from "./editor.js";
import { enter, host, offerKey } from "./hosting.js";
import { act, all, on, one } from "./page.js";

const [form, setup] = [one("#seating"), one("#setup")];
const editor = new Editor({ onRead, onOpen: () => (seated = null) });
const menus = () => all("#seats select");
const isPerson = (menu) => ["person", "typed"].includes(menu.value);
const myPlace = (menu) => one("[name=me]", menu.closest(".seating"));
let seated = null;

function onRead({ faults, seats, title, board }) {
  one("#start").disabled = faults.length > 0;
  one("#opening").classList.toggle("stale", faults.length > 0);
  if (faults.length) return;
  one("#outcome-title").textContent = title;
  one("#opening").innerHTML = board;
  if (seated === JSON.stringify(seats)) return;
  seated = JSON.stringify(seats);
  setup.replaceChildren(one("#blank-setup").content.cloneNode(true));
  one("#seats").append(...seats.map(seating));
  // The choices belong to the scenario's own draft, so that another scenario starts without them.
  keepForm(setup, { get: () => editor.state.setup, set: (kept) => editor.note({ setup: kept }) });
  one("details", setup).open = Boolean(form.elements.seed.value || one("details :checked", setup));
  seatTheHost();
}

function seating(seat, place) {
  const row = one("#seat").content.cloneNode(true);
  one("span", row).textContent = seat;
  one("circle", row).classList.add(`side-${place % 12}`);
  Object.assign(one("select", row), { name: `player ${seat}`, ariaLabel: `Who plays ${seat}` }).dataset.seat = seat;
  Object.assign(one("[name=me]", row), { value: `seat ${seat}`, ariaLabel: `I play ${seat}` });
  return row;
}

/** The host is never made game master unasked while a person plays, since that page shows every secret. */
function seatTheHost() {
  for (const menu of menus()) myPlace(menu).disabled = !isPerson(menu);
  const first = menus().find(isPerson);
  if (first && !one("[name=me]:checked:enabled")) myPlace(first).checked = true;
}

on("input", "#seats select", seatTheHost);

act("submit", "#seating", async () => {
  await editor.settled();
  const { game_master, level, seed, stir, gm } = form.elements;
  const seatOf = (menu) => menu.dataset.seat;
  const people = menus().filter(isPerson);
  const typing = people.filter((menu) => menu.value === "typed").map(seatOf);
  const place = one("[name=me]:checked:enabled")?.value ?? "gm";
  const { links } = await host(form, "/api/games", {
    ...editor.upload(),
    players: Object.fromEntries(menus().map((menu) => [seatOf(menu), isPerson(menu) ? "person" : menu.value])),
    game_master: game_master.value || (place === "gm" ? "person" : "computer"),
    level: level.value || null,
    typed_dice: gm.checked ? [...typing, null] : typing,
    seed: seed.value || null,
    stir: stir.checked,
  });
  const mine = links.find((link) => place === (link.role === "seat" ? `seat ${link.seat}` : link.role));
  const others = people.length - Number(mine.role === "seat");
  enter(mine, { showingLinks: others > 0 || (Boolean(gm.checked || game_master.value) && mine.role !== "gm") });
});

offerKey(form);
await editor.start();
