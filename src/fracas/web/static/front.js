// The games and campaigns that this browser has sat at: those that wait for it first, and the finished last.

import { ask, pack, Refused, unpack } from "./client.js";
import { visits } from "./memory.js";
import { act, copy, make, one, shareable, showSheet, toast } from "./page.js";
import { offerUndo } from "./undo.js";

const GLANCE = 30_000;
const LONGEST_QR = 2000;
const SEAT = /^\/(games|campaigns)\/\w+#[\w-]+$/;
/** What the server last said, by path. */
const statuses = new Map();

const dated = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

function card(visit) {
  const { path, title, who, standing, time } = visit;
  const { status = standing, your_turn, over, due } = statuses.get(path) ?? {};
  const dates = [due && `Deadline: ${dated(due)}`, time && `You last looked ${dated(time)}`].filter(Boolean);
  const link = make(
    "a",
    { href: path, className: "card" },
    make("strong", {}, title),
    make("small", {}, who),
    make(your_turn ? "b" : "span", {}, status ?? ""),
    ...dates.map((line) => make("small", {}, line)),
  );
  const onclick = () => {
    visits.remove(path);
    draw();
    offerUndo(`${title} is off this list, but still on the server.`, () => {
      visits.add(visit);
      draw();
    });
  };
  const forget = make("button", { className: "quiet", ariaLabel: `Forget ${title}`, onclick }, "×");
  return make("li", { className: your_turn ? "yours" : over ? "over" : "" }, link, forget);
}

function draw() {
  const rank = ({ path }) => (statuses.get(path)?.your_turn ? 0 : statuses.get(path)?.over ? 2 : 1);
  const cards = visits
    .entries()
    .sort((a, b) => rank(a) - rank(b))
    .map(card);
  const list = one("#yours ul");
  // Drawing the same again would take the keyboard's place away.
  if (cards.map((li) => li.outerHTML).join("") !== list.innerHTML) list.replaceChildren(...cards);
  one("#yours").hidden = !cards.length;
}

async function lookAt({ path }) {
  const [table, token] = path.split("#");
  try {
    const found = await ask(`/api${table}/status`, { token });
    statuses.set(path, found);
    visits.change(path, { title: found.title, who: found.seat ?? { gm: "Game master" }[found.role] ?? "Watching" });
  } catch (error) {
    if (error instanceof Refused && error.status === 401) statuses.set(path, { status: error.message, over: true });
  }
}

async function update() {
  if (document.hidden) return;
  const looks = Promise.all(visits.entries().map(lookAt));
  // One busy table must not hide the others' news.
  await Promise.race([looks, new Promise((resolve) => setTimeout(resolve, 1000))]);
  draw();
  await looks;
  draw();
}

async function offerToCarry() {
  const link = shareable(`/#tables=${await pack(visits.entries().map(({ path }) => path))}`);
  const code = link.length > LONGEST_QR ? "" : (await ask("/fragments/qr", { body: { link } })).html;
  const onclick = () => copy(link, "The link to all your seats");
  showSheet("");
  one("#sheet-body").append(
    make("h2", { className: "title" }, "Your tables on another device"),
    make("p", {}, "Open this link there. Whoever has it sits in all your seats, so send it to nobody else."),
    make("p", {}, make("button", { className: "primary", onclick }, "Copy the link")),
    make("div", { className: "carried", innerHTML: code }),
  );
}

async function takeCarried() {
  const [, packed] = location.hash.match(/^#tables=(.*)/) ?? [];
  if (packed === undefined) return;
  history.replaceState(null, "", "/");
  const paths = await unpack(packed).catch(() => null);
  if (!Array.isArray(paths)) return toast("That link is incomplete. Copy it again.", { bad: true });
  const held = visits.entries().map(({ path }) => path);
  const fresh = paths.filter((path) => typeof path === "string" && SEAT.test(path) && !held.includes(path));
  // A full list would drop its oldest, and the browser may hold the only copy of that link.
  const fitting = fresh.slice(0, visits.most - held.length);
  for (const path of fitting.reverse()) visits.add({ path, title: "A table", who: "" });
  if (fitting.length < fresh.length) toast("Some did not fit. Forget a few tables, and try again.", { bad: true });
}

/** A message names a table and a seat, and holds no token. */
function followMessage() {
  const asked = new URLSearchParams(location.search);
  if (!asked.has("table")) return;
  const seats = visits.entries().filter(({ path }) => path.startsWith(`/${asked.get("table")}#`));
  const own = seats.find(({ who }) => who === (asked.get("seat") || "Game master"));
  if (own) location.replace(own.path);
  else toast("This browser does not hold that seat. Open your own link to it once.", { bad: true });
}

async function arrive() {
  await takeCarried();
  draw();
  await update();
}

const carry = make("button", { id: "carry", className: "quiet" }, "Take them to another device");
one("#yours").append(make("p", { className: "carry" }, carry));
act("click", "#carry", offerToCarry);
addEventListener("hashchange", arrive);
document.addEventListener("visibilitychange", update);
setInterval(update, GLANCE);
followMessage();
arrive();
