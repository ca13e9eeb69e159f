// A place at a game or a campaign: its token, its live page, and the game master's list of links.

import { Refused, ask, send } from "./client.js";
import { links, visits } from "./memory.js";
import { act, all, copy, make, one, save, shareable, showSheet, toast } from "./page.js";

const RETRY = 2000;
const GLANCE = 15_000;
const token = location.hash.slice(1);
const here = location.pathname;
const drawn = new Map();
const fragments = new Map();
let interrupt = () => {};

export const api = (path, options) => ask(`/api${here}${path}`, { token, ...options });
export const fragment = (path, options) => ask(`/fragments${here}${path}`, { token, ...options });
export const fetchFile = (path) => send(`/api${here}${path}`, { token });
export const streaming = (path, signal) => [`/fragments${here}${path}`, { token, signal, method: "POST" }];
/** A part of the last page that waits to be shown in a dialog. */
export const held = (name) => fragments.get(name);
/** Fetch the page again now, as when what was asked of it has changed. */
export const refresh = () => interrupt();

/** Keep the page up to date for ever. `show` is given the state, and a function that redraws what has changed. */
export async function follow({ query, show }) {
  let after = null;
  for (;;) {
    const waiting = new AbortController();
    interrupt = () => waiting.abort();
    try {
      const asked = new URLSearchParams({ ...query(), ...(after && !document.hidden && { after }) });
      const { state, html } = await fragment(`?${asked}`, { signal: waiting.signal });
      if (!after) arrive(state);
      after = state.tag;
      document.body.classList.remove("offline");
      show(state, () => redraw(html));
      await whileHidden(waiting.signal);
    } catch (error) {
      if (error instanceof Refused && error.status === 401) return turnAway(error);
      if (!waiting.signal.aborted) await falter(error);
      after = null;
    }
  }
}

function redraw(html) {
  const changed = new Set();
  for (const part of all("template", make("div", { innerHTML: html }))) {
    const [name, region] = [part.dataset.for, one(`[data-region="${part.dataset.for}"]`)];
    fragments.set(name, part.innerHTML.trim());
    if (!region || drawn.get(name) === fragments.get(name)) continue;
    drawn.set(name, (region.innerHTML = fragments.get(name)));
    changed.add(name);
  }
  return changed;
}

/** A browser keeps only six connections to a server, so a tab out of sight holds none, and only glances. */
function whileHidden(signal) {
  if (!document.hidden) return;
  return new Promise((resolve) => {
    setTimeout(resolve, GLANCE);
    signal.addEventListener("abort", resolve);
  });
}

function falter(error) {
  if (error instanceof Refused) toast(error.message, { bad: true });
  else document.body.classList.add("offline");
  return new Promise((resolve) => setTimeout(resolve, RETRY));
}

function arrive({ title, seat, role }) {
  one("#table").hidden = false;
  visits.add({ path: `${here}#${token}`, title, who: seat ?? { gm: "Game master", spectator: "Watching" }[role] });
  if (role === "gm" && sessionStorage.getItem("show-links")) showLinks();
  sessionStorage.removeItem("show-links");
}

function turnAway(error) {
  visits.remove(`${here}#${token}`);
  one("#sheet").close();
  one("main").className = "page narrow";
  const cause = `${error.message[0].toUpperCase()}${error.message.slice(1)}.`;
  one("main").replaceChildren(make("h1", {}, "No seat here"), make("p", { className: "lede" }, cause));
}

export function knownLink(role, seat = null) {
  return links.entries().find((link) => link.path.startsWith(`${here}#`) && link.role === role && link.seat === seat);
}

const whose = (row) => ({ role: row.dataset.role, ...(row.dataset.seat && { seat: row.dataset.seat }) });
const linkOf = (row) => knownLink(row.dataset.role, row.dataset.seat || null);

export async function showLinks() {
  showSheet((await fragment("/links")).html);
  for (const row of all(".links [data-live]").filter(linkOf)) {
    one("[data-known]", row).hidden = false;
    one("a", row).href = linkOf(row).path;
  }
}

const linkActions = {
  copy: (row) => copy(shareable(linkOf(row).path), "Link"),
  async qr(row) {
    const wasShown = one("svg.qr", row);
    all("[data-qr]").forEach((place) => place.replaceChildren());
    const body = { link: shareable(linkOf(row).path) };
    if (!wasShown) one("[data-qr]", row).innerHTML = (await ask("/fragments/qr", { body })).html;
  },
  async reissue(row) {
    if (row.matches("[data-live]") && !confirm("The old link will stop working. Replace it?")) return;
    const link = await api("/links", { body: whose(row) });
    links.add(link);
    if (link.role === "gm") location.replace(link.path);
    else await showLinks();
  },
  async revoke(row) {
    await api(`/links?${new URLSearchParams(whose(row))}`, { method: "DELETE" });
    await showLinks();
  },
};
act("click", "[data-link]", (button) => linkActions[button.dataset.link](button.closest("li")));

export async function download(title) {
  save(await (await fetchFile("/file")).blob(), `${title}.fracas`);
}

export async function discard() {
  if (!confirm("Delete it from the server, for everybody and for good?")) return;
  await api("", { method: "DELETE" });
  for (const { path } of visits.entries()) if (path.startsWith(`${here}#`)) visits.remove(path);
  location.assign("/");
}

/** A button with `data-report` saves that format or, with `data-copy`, copies it. */
export async function takeReport(button, title, query = {}) {
  const response = await fetchFile(`/report?${new URLSearchParams({ format: button.dataset.report, ...query })}`);
  if ("copy" in button.dataset) await copy(await response.text(), "Report");
  else save(await response.blob(), `${title}.html`);
}

addEventListener("hashchange", () => location.reload());
document.addEventListener("visibilitychange", refresh);
