// A campaign's page: the map, the turn and its questions, and the reports.

import { Board } from "./board.js";
import { base64 } from "./client.js";
import * as corrections from "./corrections.js";
import * as orders from "./orders.js";
import { act, all, closeSheet, confirmed, make, on, one, press, save, showSheet, toast } from "./page.js";
import * as seat from "./seat.js";
import { offerLinks } from "./sharing.js";
import { EditStatus, Result } from "./status.js";

const MANY_HEXES = 50;

const board = new Board(one(".scene"), ({ name, title }) => {
  board.highlight([name]);
  if (name && orders.takeHex(name)) return;
  if (name && seat.state.role === "gm" && !seat.state.begun) corrections.open("hexes", name);
  else if (title) toast(title);
});
const report = new Result(one("#report"));
let shown;

function show(redraw) {
  const [changed, before, campaign] = [redraw(), shown, seat.state];
  shown = campaign;
  document.title = `${campaign.questions.length ? "● " : ""}${campaign.title} · Fracas`;
  if (changed.has("scene")) showMap();
  for (const time of all("time:empty")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "full", timeStyle: "short" });
  }
  showQuestions();
  one("[data-tab=orders]").hidden = campaign.role === "spectator";
  if (!before) {
    offerLinks();
    openTab(campaign.role === "seat" ? "orders" : "situation");
  } else {
    openTab(campaign.turn > before.turn ? "reports" : one("[data-panel]:not([hidden])").id);
  }
}

/** Where the map scrolls, it opens on the faction's own forces. */
function showMap() {
  board.adopt();
  board.svg.classList.toggle("wide-map", all(".grid, .zone", board.svg).length > MANY_HEXES);
  const [frame, home] = [board.svg.parentElement, one("polygon.piece", board.svg)?.getBoundingClientRect()];
  const { x, y, width, height } = frame.getBoundingClientRect();
  if (home) frame.scrollBy(home.x - x - width / 2, home.y - y - height / 2);
}

/** Questions come and go one by one, and those that stay keep any files that have been chosen in them. */
function showQuestions() {
  const fresh = make("div", { innerHTML: seat.held("questions") });
  const idsIn = (within) => all(".question", within).map((form) => form.dataset.question);
  const [asked, there] = [idsIn(fresh), idsIn(one("#questions"))];
  for (const form of all("#questions .question")) if (!asked.includes(form.dataset.question)) form.remove();
  for (const form of all(".question", fresh)) if (there.includes(form.dataset.question)) form.remove();
  seat.keepDrafts(fresh);
  one("#questions").append(...fresh.children);
}

function openTab(name) {
  press(all("[data-tab]"), one(`[data-tab=${name}]`));
  for (const panel of all("[data-panel]")) panel.hidden = panel.id !== name;
  if (name === "orders") orders.keepUp();
  if (name === "reports") showReport();
}

async function showReport() {
  const wanted = () => [one("#turn")?.value, one("#reader")?.value ?? "", seat.state.tag];
  const asked = wanted();
  report.follow(asked);
  if (!report.isStale) return;
  const query = new URLSearchParams({ turn: asked[0], faction: asked[1] });
  const html = asked[0] ? (await seat.fragment(`/report?${query}`)).html : "";
  if (String(asked) === String(wanted())) report.show(asked, html);
}

/** For what must be read before it goes. */
function showNotes(title, notes) {
  showSheet("");
  one("#sheet-body").append(make("h2", { className: "title" }, title), ...notes.map((note) => make("p", {}, note)));
}

async function answer(form, text) {
  const body = { question: Number(form.dataset.question), answer: text, ...(await evidence(form.elements)) };
  if (!body.answer && !body.rolls && !body.logs?.length) throw new Error("Choose an option, or give an answer first.");
  form.inert = true;
  try {
    const { notes } = await new EditStatus(one("output", form)).during(seat.api("/answer", { body }));
    seat.sent(form);
    if (notes.length) showNotes("Answered, but note", notes);
  } finally {
    form.inert = false;
  }
}

/** How a fight went elsewhere, if the form says. */
async function evidence({ logs, players, rolls }) {
  if (!logs) return {};
  const sides = {};
  for (const line of players.value.split("\n").filter((line) => line.trim())) {
    const [, side, names] = line.match(/^\s*(.+?)\s*=(.+)$/) ?? [];
    if (!side) throw new Error(`"${line}" should be a faction, then =, then its players.`);
    sides[side] = [...(sides[side] ?? []), ...names.split(",").map((name) => name.trim())];
  }
  return { logs: await Promise.all([...logs.files].map(base64)), players: sides, rolls: rolls.value.trim() || null };
}

const resolve = (auto) => (button) =>
  seat.asSeen(button, async (tag) => {
    const { turn, begun, absent, void_orders, waiting_for } = seat.state;
    const players = waiting_for.filter(Boolean);
    const doubts = [
      !begun && absent.length && `No orders have come from ${absent.join(", ")}.`,
      ...(begun ? [] : void_orders),
      auto && !begun && "The computer takes every decision that the turn would have asked of you or the players.",
      auto && players.length && `The computer answers for ${players.join(", ")}.`,
    ].filter(Boolean);
    if (doubts.length && !(await confirmed(doubts.join("\n"), `Resolve turn ${turn}`))) return;
    await seat.api("/resolve", { tag, body: { turn, auto } });
  });

const setDeadline = (control, terms) =>
  seat.asSeen(control, async () => {
    await seat.api("/deadline", { body: { turn: Number(control.closest("form").dataset.turn), ...terms } });
    closeSheet();
  });

const actions = {
  lift: (button) => setDeadline(button, { due: null }),
  resolve: resolve(false),
  auto: resolve(true),
  undo: (button) =>
    seat.asSeen(button, async (tag) => {
      const { turn, begun } = seat.state;
      const plan = await seat.api("/undo", { tag });
      if (!(await confirmed(plan.lines.join("\n"), `Take back turn ${plan.turn}`))) return;
      await seat.api("/undo", { tag, body: { turn, begun, plan: plan.token } });
      closeSheet();
    }),
  more: () => seat.open("/more"),
  async dice() {
    const turn = one("#turn").value;
    save(await (await seat.fetchFile(`/dice?turn=${turn}`)).blob(), `dice-turn-${turn} (private).json`);
  },
};

act("click", "[data-do]", (button) => actions[button.dataset.do](button));
act("click", "[data-answer]", (button) => answer(button.form, button.dataset.answer));
act("submit", ".question", (form) => answer(form, form.elements.answer?.value.trim() ?? ""));
act("submit", "#deadline", (form) =>
  setDeadline(form, { due: new Date(form.elements.due.value), every_days: Number(form.elements.every.value) || null }),
);
on("click", "[data-tab]", (button) => openTab(button.dataset.tab));
on("change", "#turn, #reader", showReport);

seat.follow({ query: () => ({}), show, standing: ({ turn }) => `turn ${turn}` });
