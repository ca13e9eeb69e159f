// All that leaves a game's or a campaign's page: links, reports and the saved file.

import { ask } from "./client.js";
import { links } from "./memory.js";
import "./notifications.js";
import { act, all, confirmed, copy, make, one, save, shareable, showSheet, toast } from "./page.js";
import * as seat from "./seat.js";

const tokenOf = (link) => link.path.split("#")[1];
const whose = ({ dataset }) => ({ role: dataset.role, ...(dataset.seat && { seat: dataset.seat }) });
const isOwn = ({ dataset }) => dataset.role === seat.state.role && dataset.seat === (seat.state.seat ?? "");

function remembered({ role, seat: name = null }) {
  if (role === seat.state.role && name === seat.state.seat) return { path: seat.here + location.hash };
  const isWanted = (link) => link.path.startsWith(`${seat.here}#`) && link.role === role && link.seat === name;
  return links.entries().find(isWanted);
}

/** A link that this browser made, if it still works: it may have been replaced on another device. */
async function working(chair) {
  const link = remembered(chair);
  return link && (await seat.standingOf(tokenOf(link))) ? link : null;
}

/** Whoever started the room may hand out its links from their own seat, without seeing the game master's page. */
export function offerLinks() {
  document.body.classList.toggle("hosting", Boolean(remembered({ role: "gm" })));
  if (sessionStorage.getItem("show-links")) showLinks();
  sessionStorage.removeItem("show-links");
}

async function asHost() {
  const link = await working({ role: "gm" });
  if (link) return { token: tokenOf(link) };
  throw new Error("The game master's link has been replaced, so this browser cannot hand out links.");
}

async function showLinks() {
  const list = make("div", { innerHTML: (await seat.fragment("/links", await asHost())).html });
  const check = async (row) => {
    one((await working(whose(row))) ? "[data-known]" : "[data-unknown]", row).hidden = false;
  };
  await Promise.all(all(".links [data-live]", list).map(check));
  one("[data-local]", list).hidden = !/^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:|$)/.test(shareable(""));
  showSheet(list.innerHTML);
}

async function addressOf(row) {
  const link = await working(whose(row));
  if (link) return shareable(link.path);
  await showLinks();
  throw new Error("That link has been replaced or revoked on another device.");
}

const linkActions = {
  copy: (row) => copy(addressOf(row), row.dataset.called),
  async open(row) {
    const isHarmless = seat.state.role === "gm" || row.dataset.role === "spectator" || isOwn(row);
    const secrets = row.dataset.seat ? `the secrets of ${row.dataset.seat}` : "every seat's secrets";
    const address = new URL(await addressOf(row));
    if (isHarmless || (await confirmed(`That page shows ${secrets}.`, "Open it"))) {
      window.open(address.pathname + address.hash, "_blank", "noreferrer");
    }
  },
  async qr(row) {
    const wasShown = one("svg.qr", row);
    for (const place of all("[data-qr]")) place.replaceChildren();
    if (wasShown) return;
    one("[data-qr]", row).innerHTML = (await ask("/fragments/qr", { body: { link: await addressOf(row) } })).html;
  },
  async reissue(row) {
    const question = `${row.dataset.called} gets a new address. Whoever has an earlier one is shut out.`;
    if (!(await confirmed(question, "Make a new link"))) return;
    const link = await seat.api("/links", { ...(await asHost()), body: whose(row) });
    links.add(link);
    if (!isOwn(row)) return showLinks();
    sessionStorage.setItem("show-links", "yes");
    location.replace(link.path);
  },
  async revoke(row) {
    const question = `${row.dataset.called} stops working at once. You can make a new one later.`;
    if (!(await confirmed(question, "Revoke it"))) return;
    await seat.api(`/links?${new URLSearchParams(whose(row))}`, { ...(await asHost()), method: "DELETE" });
    await showLinks();
  },
};

/** A report is the public one unless its button has `data-private`. */
async function takeReport({ dataset }) {
  const isPrivate = "private" in dataset;
  const query = new URLSearchParams({ format: dataset.report, public: String(!isPrivate) });
  if (one("#turn")) query.set("turn", one("#turn").value);
  const response = await seat.fetchFile(`/report?${query}`);
  if (dataset.report === "html") {
    return save(await response.blob(), `${seat.state.title}${isPrivate ? " (private)" : ""}.html`);
  }
  await copy(response.text(), isPrivate ? "Private report (it holds secrets: do not post it)" : "Public report");
}

async function download() {
  save(await (await seat.fetchFile("/file")).blob(), `${seat.state.title}.fracas`);
  toast("The file holds every secret, so keep it from the players.");
}

async function discard({ dataset }) {
  const question = `Everybody loses their seat, and is told why. You can bring it back for ${dataset.days} days.`;
  if (await confirmed(question, "Delete it")) await seat.api("", { method: "DELETE" });
}

act("click", "[data-link]", (button) => linkActions[button.dataset.link](button.closest("li")));
act("click", "[data-links]", showLinks);
act("click", "[data-report]", takeReport);
act("click", "[data-download]", download);
act("click", "[data-delete]", discard);
