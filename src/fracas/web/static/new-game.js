import { Editor } from "./editor.js";
import { enter, host, offerKey } from "./hosting.js";
import { act, all, one } from "./page.js";

const form = one("#seating");
const choices = () => new Map(all("#seats select").map((menu) => [menu.dataset.seat, menu.value]));

const editor = new Editor({ onRead });

function onRead({ faults, seats, title, board }) {
  one("#start").disabled = faults.length > 0;
  one("#opening").classList.toggle("stale", faults.length > 0);
  if (!faults.length) {
    const before = choices();
    one("#outcome-title").textContent = title;
    one("#opening").innerHTML = board;
    one("#seats").replaceChildren(...seats.map((seat, place) => seating(seat, place, before.get(seat))));
  }
}

function seating(seat, place, choice = "person") {
  const row = one("#seat").content.cloneNode(true);
  one("span", row).textContent = seat;
  one("circle", row).classList.add(`side-${place % 12}`);
  Object.assign(one("select", row), { value: choice, ariaLabel: `Who plays ${seat}` }).dataset.seat = seat;
  return row;
}

act("submit", "#seating", async () => {
  await editor.settled();
  const { seed, stir, gm } = form.elements;
  const chosen = [...choices()];
  const players = chosen.map(([seat, choice]) => [seat, choice === "typed" ? "person" : choice]);
  const typing = chosen.filter(([, choice]) => choice === "typed").map(([seat]) => seat);
  const links = await host(form, "/api/games", {
    ...editor.upload(),
    players: Object.fromEntries(players),
    typed_dice: gm.checked ? [...typing, null] : typing,
    seed: seed.value || null,
    stir: stir.checked,
  });
  // Somebody who plays alone must not be shown the computer's secrets, as the game master would be.
  const people = players.filter(([, player]) => player === "person").map(([seat]) => seat);
  const alone = people.length === 1 && !gm.checked;
  const mine = links.find((link) => (alone ? link.seat === people[0] : link.role === "gm"));
  enter(mine, { showingLinks: !alone && people.length > 0 });
});

offerKey(form);
await editor.start();
