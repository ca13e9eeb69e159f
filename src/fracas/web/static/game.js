// A game's page: the live table, stepping through it, and all that is done beside answering.

import { pack } from "./client.js";
import { act, closeSheet, confirmed, make, on, one, showSheet, toast } from "./page.js";
import { board, withdraw } from "./question.js";
import * as seat from "./seat.js";
import { offerLinks } from "./sharing.js";
import { openOrders } from "./standing.js";
import { EditStatus } from "./status.js";

const [counsel, slider] = [one("#counsel"), one("#stepper input")];
const looking = {};
let shownTag;
let counselling = new AbortController();

function show(redraw) {
  const game = seat.state;
  const wasAnswering = one(".question[inert]") || one(".ask").contains(document.activeElement);
  const changed = redraw();
  document.title = `${game.question ? "● " : ""}${game.title} · Fracas`;
  if (!shownTag) offerLinks();
  if (shownTag !== game.tag) stopCounsel();
  shownTag = game.tag;
  if (changed.has("scene")) {
    board.adopt();
    withdraw();
  }
  if (changed.has("ask") && wasAnswering) {
    const isTyped = game.question && game.question.kind !== "decision";
    one(isTyped ? ".typed input" : ".ask .title")?.focus({ preventScroll: true });
  }
  if (!game.over && "at" in looking) {
    delete looking.at;
    seat.refresh();
  }
  one("#stepper").hidden = !game.over || game.outdated;
  slider.max = game.events;
  slider.value = looking.at ?? game.events;
  one("#stepper output").value = `${slider.value} of ${game.events}`;
}

function stepTo(event) {
  slider.value = event;
  looking.at = slider.value;
  seat.refresh();
}

function stopCounsel() {
  counselling.abort();
  counsel.replaceChildren();
}

/** Odds and advice are for the position as it stands, so they go as soon as it changes. */
async function consult(doing, path) {
  stopCounsel();
  counselling = new AbortController();
  const waiting = make("p", { className: "faint working" }, doing);
  const results = seat.streamed(path, { signal: counselling.signal, tag: shownTag });
  counsel.append(waiting);
  try {
    for await (const { html } of results) counsel.innerHTML = html;
  } finally {
    waiting.remove();
  }
}

/** The game master needs nobody's consent, so is told how much play would go, and asked. */
async function mayTakeBack(query, tag, verb) {
  const { warning } = await seat.fragment(`/takes-back?${new URLSearchParams(query)}`, { tag });
  return confirmed(`${warning} Whoever loses play is told.`, verb);
}

const consent = (agrees) => (button) =>
  seat.asSeen(button, (tag) => seat.api("/consent", { tag, body: { to: seat.state.undo_request.seat, agrees } }));

const actions = {
  undo: (button) =>
    seat.asSeen(button, async (tag) => {
      const body = { revision: seat.state.revision };
      if (seat.state.role === "gm" && !(await mayTakeBack({}, tag, "Take it back"))) return;
      await seat.api("/undo", { tag, body });
    }),
  allow: consent(true),
  refuse: consent(false),
  odds: () => consult("Working out the odds", "/odds"),
  advice: () => consult("Trying each choice", "/advice"),
  dismiss: stopCounsel,
  orders: openOrders,
  earlier() {
    looking.whole = true;
    seat.refresh();
  },
  summary: () => showSheet(seat.held("summary")),
  delegation: () => showSheet(seat.held("delegation")),
  more: () => seat.open("/more"),
  luck: () => seat.open("/luck"),
  overrides: () => seat.open("/overrides"),
  async sequel() {
    const { scenario, files, no_fight } = await seat.api("/sequel");
    if (no_fight && !(await confirmed(no_fight, "Open the survivors in the editor"))) return;
    location.assign(`/new#${await pack({ texts: [scenario], files })}`);
  },
};

act("click", "[data-do]", (button) => actions[button.dataset.do](button));
on("input", "#stepper input", () => stepTo(slider.value));
on("click", "[data-step]", (button) => stepTo(Number(slider.value) + Number(button.dataset.step)));

const statusOf = (form) => new EditStatus(one("output", form), { unsent: "Not changed yet" });

on("input", "[data-assign]", (form) => statusOf(form).show("unsent"));
act("submit", "[data-assign]", (form) =>
  seat.asSeen(form, async (tag) => {
    const [name, { player, typed_dice }] = [form.dataset.assign, form.elements];
    const isHandedOver = name && player.value !== "person" && !player.selectedOptions[0].defaultSelected;
    const question = `The computer plays ${name} from now on, and at once. If no person is left, it ends the battle.`;
    if (isHandedOver && !(await confirmed(question, "Hand it over"))) return;
    const body = { seat: name || null, player: player.value, typed_dice: typed_dice.checked };
    await statusOf(form).during(seat.api("/assign", { tag, body }));
    await seat.open("/more", { renewing: true });
    toast("Changed.");
  }),
);

on("input", "[data-override] [name=path]", (box) => {
  const part = [...box.list.options].find((option) => option.value === box.value);
  const { value } = box.form.elements;
  one("[data-now]", box.form).textContent = part ? `now ${part.dataset.value}` : "";
  if (part && value.value === value.defaultValue) value.defaultValue = value.value = part.dataset.value;
});

act("submit", "[data-override]", (form) =>
  seat.asSeen(form, async (tag) => {
    const { path, value, roll, faces, modifier, reason } = form.elements;
    if (roll && !(await mayTakeBack({ roll: roll.value }, tag, "Change the roll"))) return;
    const change = roll
      ? { roll: roll.value, faces: faces.value.match(/\d+/g), modifier: modifier.value || 0, tag }
      : { path: path.value, value: value.value };
    const body = { ...change, reason: reason.value };
    await statusOf(form).during(seat.api(`/${form.dataset.override}`, { tag, body }));
    seat.sent(form);
    closeSheet();
    toast("Overridden. Undo takes it back.");
  }),
);

seat.follow({
  query: () => looking,
  show,
  standing: ({ over, question }) => (over ? "finished" : question ? "your turn" : "in play"),
});
