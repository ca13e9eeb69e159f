// All that a person has made in the editor, with its undo steps. It is kept in a draft, and in the page's address.

import { ask, pack, unpack } from "./client.js";
import { Draft } from "./drafts.js";
import { explain, one } from "./page.js";
import { Steps } from "./undo.js";

const DRAFTS = `editor${location.pathname}/`;
const MOST_DRAFTS = 12;
const ROOM_FOR_STEPS = 80_000;
const ADDRESS_PAUSE = 250;

/**
 * `texts` are the variants, and `edits` the form's changes to the one being edited that the server has yet to make.
 * The page may keep fields of its own beside them.
 * @returns {{texts: string[], editing: number, edits: any[], [field: string]: any}}
 */
export const fresh = (texts, more = {}) => ({ ...more, texts, editing: 0, edits: [] });

export const example = async (name) => (await ask(`/api/examples/${encodeURIComponent(name)}`)).scenario;

export const blank = async (ruleset) => (await ask(`/fragments/blank/${encodeURIComponent(ruleset)}`)).scenario;

export class Work {
  state = fresh([""]);
  steps = new Steps();
  #name = `${DRAFTS}${Date.now()}-${Math.random()}`;
  #draft = new Draft(this.#name);
  #library;
  #addressing;

  constructor(library) {
    this.#library = library;
  }

  /** After a reload or Back, this page's own draft. Otherwise what the address asks for, or the latest draft. */
  async open() {
    const drafts = Draft.under(DRAFTS);
    const own = ownDraft()?.get();
    const { files = {}, texts, ...more } = await linked();
    await this.#library.load(files, { keep: !own });
    const asked = !own && (texts ? fresh(texts, more) : await askedExample());
    const kept = own || drafts[0]?.get();
    this.steps = new Steps(kept?.steps);
    if (asked && kept) this.steps.record("opening this scenario", kept.state);
    this.state =
      asked || kept?.state || fresh([await example(one("#example optgroup option:not([data-blank])").value)]);
    for (const old of drafts.slice(MOST_DRAFTS)) old.clear();
    this.keep();
    history.replaceState({ draft: this.#name }, "");
    sessionStorage.setItem(DRAFTS, this.#name);
    addEventListener("hashchange", () => {
      clearTimeout(this.#addressing);
      sessionStorage.removeItem(DRAFTS);
      location.reload();
    });
  }

  keep() {
    this.#draft.set({ state: this.state, steps: this.steps.nearest(ROOM_FOR_STEPS) });
    clearTimeout(this.#addressing);
    this.#addressing = setTimeout(async () => {
      const address = await this.link();
      if (history.state?.draft === this.#name) history.replaceState(history.state, "", address);
    }, ADDRESS_PAUSE);
  }

  /** An address that holds the work, and the files that it names. */
  async link(page = location.pathname, state = this.state) {
    const files = this.#library.namedIn([...state.texts, JSON.stringify(state.study?.forces)].join("\n"));
    return `${page}#${await pack({ ...state, editing: undefined, edits: undefined, files })}`;
  }
}

/** Chromium drops the history's state if the address changes during a reload, so the tab keeps the name too. */
function ownDraft() {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const name = history.state?.draft ?? (arrival?.type === "reload" && sessionStorage.getItem(DRAFTS));
  return name ? new Draft(name) : null;
}

async function linked() {
  if (!location.hash) return {};
  const shared = await unpack(location.hash.slice(1)).catch(() => null);
  if (typeof shared?.texts?.[0] === "string") return { ...shared, texts: shared.texts.slice(0, 2).map(String) };
  complain("That link has been cut short, so this is not its scenario.");
  return {};
}

async function askedExample() {
  const asked = new URLSearchParams(location.search);
  const [name, ruleset] = [asked.get("example"), asked.get("blank")];
  try {
    return (name || ruleset) && fresh([await (name ? example(name) : blank(ruleset))]);
  } catch (error) {
    complain(`This is not the example that you asked for: ${explain(error)}`);
    return null;
  }
}

function complain(text) {
  Object.assign(one("#mishap"), { textContent: text, hidden: false });
}
