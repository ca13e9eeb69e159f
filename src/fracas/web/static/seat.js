// A place at a game or a campaign: its token, its live page, and the one way in which that page changes things.

import { ask, Refused, send, stream } from "./client.js";
import { Draft, keepForm } from "./drafts.js";
import { visits } from "./memory.js";
import { all, make, one, showSheet, toast } from "./page.js";

const RETRY = 2000;
const GLANCE = 15_000;
const token = location.hash.slice(1);
const drawn = new Map();
const fragments = new Map();
let interrupt = () => {};
let reopen = async () => {};

export const here = location.pathname;
/** The state that the page was last drawn from. */
export let state;

export const api = (path, options) => ask(`/api${here}${path}`, { token, ...options });
export const fragment = (path, options) => ask(`/fragments${here}${path}`, { token, ...options });
export const fetchFile = (path) => send(`/api${here}${path}`, { token });
export const streamed = (path, options) => stream(`/fragments${here}${path}`, { token, method: "POST", ...options });
/** A part of the last page that has no region of its own. */
export const held = (name) => fragments.get(name);
/** Fetch the page again now, as when what was asked of it has changed. */
export const refresh = () => interrupt();

/**
 * Do something that is right only if play still stands as `control` was drawn. `work` is given the tag to send with
 * each request. If the server refuses that as stale, the page or the dialog is drawn afresh, with what was typed.
 */
export async function asSeen(control, work) {
  const form = control.closest("[data-tag]");
  try {
    return await work(form?.dataset.tag ?? state.tag);
  } catch (error) {
    if (error instanceof Refused && error.status === 409) {
      refresh();
      if (form && one("#sheet").open) await reopen();
    }
    throw error;
  }
}

/** Show a dialog that the server draws. One that is only being renewed stays closed if it is closed meanwhile. */
export async function open(path, { renewing = false } = {}) {
  reopen = () => open(path);
  const { html } = await fragment(path);
  if (renewing && !one("#sheet").open) return;
  showSheet(html);
  keepDrafts(one("#sheet"));
}

/** One browser may hold several seats, and none is shown what another has typed. */
export const draftName = (name) => `${here}/${state.role}/${encodeURIComponent(state.seat ?? "")}/${name}`;

/** What is typed into a form with `data-draft` is kept until `sent` is called for it. */
export function keepDrafts(within) {
  for (const form of all("form[data-draft]", within)) keepForm(form, new Draft(draftName(form.dataset.draft)));
}

export function sent(form) {
  if (form) new Draft(draftName(form.dataset.draft)).clear();
}

/** Keep the page up to date. `show` is given a function that redraws it, and gives the regions that have changed. */
export async function follow({ query, show, standing }) {
  let after = null;
  for (;;) {
    const waiting = new AbortController();
    interrupt = () => waiting.abort();
    try {
      const asked = new URLSearchParams({ ...query(), ...(after && !document.hidden && { after }) });
      const page = await fragment(`?${asked}`, { signal: waiting.signal });
      if (state?.tag !== page.state.tag) remember(page.state, standing(page.state));
      state = page.state;
      after = state.tag;
      document.body.classList.remove("offline");
      one("#table").hidden = false;
      show(() => redraw(page.html));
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
    const [name, content] = [part.dataset.for, part.innerHTML.trim()];
    const region = one(`[data-region="${name}"]`);
    fragments.set(name, content);
    if (!region || drawn.get(name) === content) continue;
    region.innerHTML = content;
    drawn.set(name, content);
    keepDrafts(region);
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
  document.body.classList.add("offline");
  return new Promise((resolve) => setTimeout(resolve, RETRY));
}

function remember({ title, seat, role }, standing) {
  const who = seat ?? { gm: "Game master", spectator: "Watching" }[role];
  visits.add({ path: `${here}#${token}`, title, who, standing, time: Date.now() });
}

/** Whose a link is, even if its room has been deleted, or null if the link is dead. */
export async function standingOf(token) {
  try {
    return await fragment("/standing", { token });
  } catch (error) {
    if (error instanceof Refused && error.status === 401) return null;
    throw error;
  }
}

async function turnAway(error) {
  for (const dialog of all("dialog[open]")) dialog.close();
  one("main").className = "page narrow";
  const cause = `${error.message[0].toUpperCase()}${error.message.slice(1)}.`;
  one("main").replaceChildren(make("h1", {}, "No seat here"), make("p", { className: "lede" }, cause));
  const standing = await standingOf(token);
  if (!standing) visits.remove(`${here}#${token}`);
  if (standing?.role === "gm") {
    const onclick = () => api("/restore", { method: "POST" }).then(() => location.reload());
    one("main").append(make("button", { className: "primary", onclick }, "Bring it back"));
  }
}

addEventListener("hashchange", () => location.reload());
document.addEventListener("visibilitychange", refresh);
