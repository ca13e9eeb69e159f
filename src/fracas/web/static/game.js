// A game's page: the live table, stepping through it, and all that is done beside answering.

import { pack, stream } from "./client.js";
import { act, closeSheet, confirmed, make, on, one, showSheet, toast } from "./page.js";
import { board } from "./question.js";
import * as seat from "./seat.js";

const [counsel, slider] = [one("#counsel"), one("#stepper input")];
const looking = {};
let game;
let counselling = new AbortController();

function show(state, redraw) {
  const moved = game?.tag !== state.tag;
  const wasAnswering = one(".question[inert]") || one(".ask").contains(document.activeElement);
  const changed = redraw();
  game = state;
  document.title = `${game.question ? "● " : ""}${game.title} · Fracas`;
  if (moved) stopCounsel();
  if (changed.has("scene")) board.adopt();
  if (changed.has("ask") && wasAnswering) {
    const isTyped = game.question && game.question.kind !== "decision";
    one(isTyped ? ".typed input" : ".ask .title")?.focus({ preventScroll: true });
  }
  if (!game.over) delete looking.at;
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
async function consult(doing, work) {
  stopCounsel();
  const { signal } = (counselling = new AbortController());
  const waiting = make("p", { className: "faint working" }, doing);
  counsel.append(waiting);
  try {
    await work(signal);
  } finally {
    waiting.remove();
  }
  counsel.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

const consent = (agrees) => seat.api("/consent", { body: { to: game.undo_request.seat, agrees } });
const showHeld = (name) => () => showSheet(seat.held(name));
const showFetched = (path) => async () => showSheet((await seat.fragment(path)).html);

const deeds = {
  undo: () => seat.api("/undo", { body: { revision: game.revision } }),
  allow: () => consent(true),
  refuse: () => consent(false),
  update: async () => toast((await seat.api("/update", { method: "POST" })).notice),
  odds: () =>
    consult("Working out the odds", async (signal) => {
      for await (const { html } of stream(...seat.streaming("/odds", signal))) counsel.innerHTML = html;
    }),
  advice: () =>
    consult("Trying each choice", async (signal) => {
      for await (const { html } of stream(...seat.streaming("/advice", signal))) counsel.innerHTML = html;
    }),
  earlier() {
    looking.whole = true;
    seat.refresh();
  },
  more() {
    showSheet(seat.held("more"));
    const link = game.role === "seat" && seat.knownLink("gm");
    if (link) one("#sheet-body").append(make("p", {}, make("a", { href: link.path }, "Take the game master's seat")));
  },
  summary: showHeld("summary"),
  delegation: showHeld("delegation"),
  luck: showFetched("/luck"),
  overrides: showFetched("/overrides"),
  links: seat.showLinks,
  download: () => seat.download(game.title),
  delete: seat.discard,
  async sequel() {
    const { scenario, files, no_fight } = await seat.api("/sequel");
    if (no_fight && !(await confirmed(no_fight, "Open the survivors in the editor"))) return;
    location.assign(`/new#${await pack({ texts: [scenario], files })}`);
  },
};

act("click", "[data-do]", (button) => deeds[button.dataset.do]());
act("click", "[data-report]", (button) => seat.takeReport(button, game.title));
on("input", "#stepper input", () => stepTo(slider.value));
on("click", "[data-step]", (button) => stepTo(Number(slider.value) + Number(button.dataset.step)));

on("change", "[data-assign]", (row, { target }) => {
  const change = target.matches("select") ? { player: target.value } : { typed_dice: target.checked };
  return seat.api("/assign", { body: { seat: row.dataset.assign || null, ...change } });
});

on("input", "[data-override] [name=path]", (box) => {
  const part = [...box.list.options].find((option) => option.value === box.value);
  if (part) box.form.elements.value.value = part.dataset.value;
});

act("submit", "[data-override]", async (form) => {
  const body = Object.fromEntries(new FormData(form));
  if (form.dataset.override === "rolls") {
    Object.assign(body, { faces: body.faces.match(/\d+/g), modifier: body.modifier || 0, tag: game.tag });
  }
  await seat.api(`/${form.dataset.override}`, { body });
  closeSheet();
  toast("Overridden.");
});

seat.follow({ query: () => looking, show });
