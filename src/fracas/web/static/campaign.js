// A campaign's page: the map, the turn and its questions, and the reports.

import { Board } from "./board.js";
import { base64 } from "./client.js";
import * as orders from "./orders.js";
import { act, all, closeSheet, make, on, one, press, showSheet, toast } from "./page.js";
import * as seat from "./seat.js";

const board = new Board(one(".scene"), ({ name, title }) => {
  board.highlight([name]);
  if (!(name && orders.takeHex(name)) && title) toast(title);
});
let campaign;

function show(state, redraw) {
  const [changed, before] = [redraw(), campaign];
  campaign = state;
  document.title = `${campaign.questions.length ? "● " : ""}${campaign.title} · Fracas`;
  if (changed.has("scene")) board.adopt();
  if (changed.has("turns")) showReport();
  showQuestions();
  one("[data-tab=orders]").hidden = campaign.role === "spectator";
  if (!before) openTab(campaign.role === "seat" ? "orders" : "situation");
  else if (campaign.turn > before.turn) openTab("reports");
  else if (!one("#orders").hidden) orders.keepUp(campaign);
}

/** Questions come and go one by one, and those that stay keep whatever has been typed into them. */
function showQuestions() {
  const asked = all(".question", make("div", { innerHTML: seat.held("questions") }));
  const isIn = (forms) => (form) => forms.some(({ dataset }) => dataset.question === form.dataset.question);
  const shown = all("#questions .question");
  shown.filter((form) => !isIn(asked)(form)).forEach((form) => form.remove());
  one("#questions").append(...asked.filter((form) => !isIn(shown)(form)));
}

function openTab(name) {
  press(all("[data-tab]"), one(`[data-tab=${name}]`));
  for (const panel of all("[data-panel]")) panel.hidden = panel.id !== name;
  if (name === "orders") orders.keepUp(campaign);
}

async function showReport() {
  const turn = one("#turn")?.value;
  one("#report").innerHTML = turn ? (await seat.fragment(`/report?turn=${turn}`)).html : "";
}

async function answer(form, body) {
  const { notes } = await seat.api("/answer", { body: { question: Number(form.dataset.question), ...body } });
  if (notes.length) toast(notes.join("\n"), { bad: true });
}

/** How a fight went elsewhere, if the form says. */
async function evidence({ logs, players, rolls }) {
  if (!logs) return {};
  const sides = players.value.split("\n").filter((line) => line.includes("=")).map((line) => line.split("="));
  return {
    logs: await Promise.all([...logs.files].map(base64)),
    players: Object.fromEntries(sides.map(([side, names]) => [side.trim(), names.split(",").map((name) => name.trim())])),
    rolls: rolls.value.trim() || null,
  };
}

async function resolve(auto) {
  const missing = campaign.absent;
  if (!campaign.begun && missing.length && !confirm(`No orders have come from ${missing.join(", ")}. Resolve anyway?`)) return;
  await seat.api("/resolve", { body: { turn: campaign.turn, auto } });
}

const deeds = {
  resolve: () => resolve(false),
  auto: () => resolve(true),
  async undo() {
    if (!confirm("Take the turn back? Its sheets are kept, and everybody is told.")) return;
    await seat.api("/undo", { body: { turn: campaign.turn, begun: campaign.begun } });
    closeSheet();
  },
  more: () => showSheet(seat.held("more")),
  links: seat.showLinks,
  download: () => seat.download(campaign.title),
  delete: seat.discard,
};

act("click", "[data-do]", (button) => deeds[button.dataset.do]());
act("click", "[data-answer]", (button) => answer(button.form, { answer: button.dataset.answer }));
act("submit", ".question", async (form) => {
  const body = { answer: form.elements.answer.value.trim(), ...(await evidence(form.elements)) };
  if (!body.answer && !body.rolls && !body.logs?.length) throw new Error("Choose an option, or give an answer first.");
  await answer(form, body);
});
act("submit", "#correction", async ({ elements: { path, value, reason } }) => {
  const { notes } = await seat.api("/edit", { body: { changes: { [path.value]: value.value }, reason: reason.value } });
  closeSheet();
  toast(notes.join("\n"));
});
act("click", "[data-report]", (button) => seat.takeReport(button, campaign.title, { turn: one("#turn").value }));
on("click", "[data-tab]", (button) => openTab(button.dataset.tab));
on("change", "#turn", showReport);

seat.follow({ query: () => ({}), show });
