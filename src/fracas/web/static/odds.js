// The calculator: the odds of one or two variants of a scenario, worked out again whenever either changes.

import { digest, stream } from "./client.js";
import { Editor } from "./editor.js";
import { act, all, cited, copy, make, on, one, press, shareable } from "./page.js";
import { isPassing, Result } from "./status.js";
import { StudyPanel } from "./study.js";
import { fresh } from "./work.js";

const USUAL_SECONDS = "10";
const RETRY_PAUSE = 3000;

const asking = one("#asking form").elements;
const charts = new Result(one("#charts"));
const listed = (text = "") =>
  text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
/** The latest run: a digest of what it was asked, the means to stop it, and a promise of its end. */
let run = { asked: null, job: new AbortController(), ended: Promise.resolve() };

const editor = new Editor({
  onOpen() {
    const { texts, editing, facts = "", given = "", seconds = USUAL_SECONDS } = editor.state;
    one("#variants").hidden = texts.length < 2;
    one("#compare").textContent = texts.length < 2 ? "Compare a variant" : "Drop the variant";
    press(all("[data-variant]"), all("[data-variant]")[editing]);
    for (const [name, value] of Object.entries({ facts, given, seconds })) asking[name].value = value;
    one("#asking").open ||= Boolean(facts || given);
    sumUpAsking();
  },
  onPending: () => charts.follow(null),
  onRead(found) {
    one("#outcome-title").textContent = found.title || "Chances";
    if (!found.faults.length) {
      one("#facts").replaceChildren(...found.facts.map((value) => make("option", { value })));
      asking.facts.placeholder = found.headlines.join(", ");
    }
    refresh();
    studies.follow();
  },
});
const studies = new StudyPanel(editor);

function request() {
  const { texts, facts, given, seconds = USUAL_SECONDS } = editor.state;
  const variants = texts.map((text) => editor.upload(text));
  return { variants, facts: listed(facts), given: listed(given), seconds: Number(seconds) };
}

/** What has been asked stays in sight while its boxes are folded away. */
function sumUpAsking() {
  const { facts, given } = editor.state;
  const parts = [facts?.trim() && `only the facts ${facts}`, given?.trim() && `only battles in which ${given}`];
  one("#asking summary b").textContent = parts.filter(Boolean).join("; ");
}

function say(content, className) {
  Object.assign(one("#progress"), { className }).replaceChildren(...[content].flat());
}

function refresh() {
  if (!editor.isSettled) return;
  const body = request();
  charts.follow(body);
  const asked = editor.found.faults.length ? null : digest(body);
  if (asked !== null && asked === run.asked) return;
  run.job.abort();
  run = { asked, job: new AbortController(), ended: Promise.resolve() };
  if (editor.found.faults.some((fault) => fault.isToDo)) say("Give each side something to fight with.", "callout");
  else if (asked === null) say("Mend the scenario's faults to see its odds.", "callout warn");
  else run.ended = workOut(body, run);
}

async function workOut(body, thisRun) {
  const { of, ...sample } = editor.state.sample ?? {};
  const { signal } = thisRun.job;
  say("Working it out", "faint working");
  try {
    const asked = { ...body, sample: of === thisRun.asked ? sample : null };
    for await (const { html } of stream("/fragments/odds", { body: asked, signal })) {
      if (signal.aborted) return;
      charts.show(body, html);
      say("Refining", "faint working");
    }
    keepSample();
  } catch (error) {
    if (signal.aborted) return;
    thisRun.asked = null;
    say(cited(error), "callout bad");
    if (isPassing(error)) setTimeout(refresh, RETRY_PAUSE);
    else one("#asking").open ||= body.facts.length + body.given.length > 0;
  }
}

/** Stop at the figures on the page. Their seed and counts go with the work, so that a link or a reload repeats them. */
function keepSample() {
  run.job.abort();
  say("", "");
  editor.note({ sample: { ...JSON.parse(one("[data-sample]").dataset.sample), of: run.asked } });
}

async function link() {
  await editor.settled();
  refresh();
  if (charts.isStale) await run.ended;
  else keepSample();
  return shareable(await editor.link());
}

act("click", "[data-variant]", async (button) => {
  await editor.settled();
  editor.open({ ...editor.state, editing: Number(button.dataset.variant) });
});
act("click", "#compare", async () => {
  await editor.settled();
  const [original, variant] = editor.state.texts;
  if (variant === undefined) editor.open({ ...editor.state, texts: [original, original], editing: 1 }, "comparing");
  else editor.open({ ...editor.state, texts: [original], editing: 0 }, "dropping variant B", "Dropped variant B.");
});
act("click", "#share", () => copy(link(), "Link"));
act("click", "#play", async () => {
  await editor.settled();
  location.assign(await editor.link("/new", fresh([editor.text])));
});
on("click", "#resample", () => {
  editor.note({ sample: null });
  run.asked = null;
  refresh();
});
on("input", "#asking [name]", (box) => {
  editor.note({ [box.name]: box.value });
  charts.follow(editor.isSettled ? request() : null);
  sumUpAsking();
});
on("change", "#asking form", refresh);
on("submit", "#asking form", refresh);

await editor.start();
