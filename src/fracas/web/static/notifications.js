// A seat asks to be told of its turn, a deadline or a report.

import { act, closeSheet, make, one, showSheet, toast } from "./page.js";
import * as seat from "./seat.js";

function formFor(channels, chosen) {
  const options = Object.keys(channels).map((name) => new Option(name, name, false, name === chosen));
  const [channel, wanted] = [make("select", { name: "channel" }, ...options), make("span")];
  const explain = () => wanted.replaceChildren(`Give ${channels[channel.value]}`);
  channel.onchange = explain;
  explain();
  const to = make("input", { name: "to", required: true, autocomplete: "off", autocapitalize: "off" });
  const stop = chosen ? [make("button", { type: "button", id: "stop-telling" }, "Stop telling me")] : [];
  return make(
    "form",
    { id: "telling", className: "stack" },
    make("label", {}, "By", channel),
    make("label", {}, wanted, to),
    make("p", { className: "faint" }, "Choose a place that only you read: whose turn it is can be a secret."),
    make("p", { className: "row" }, make("button", { className: "primary" }, "Tell me there"), ...stop),
  );
}

act("click", "[data-notify]", async () => {
  const { channels, channel, failing } = await seat.api("/notifications");
  const now = channel
    ? `You are told by ${channel}.`
    : "Be told when it is your turn, a deadline nears or a report is out.";
  const trouble = make("p", { className: "callout warn" }, "The last message did not arrive. It is being tried again.");
  const body = Object.keys(channels).length
    ? [make("p", {}, now), ...(failing ? [trouble] : []), formFor(channels, channel)]
    : [make("p", {}, "This server sends no messages. Whoever runs it can allow some.")];
  showSheet("");
  one("#sheet-body").append(make("h2", { className: "title" }, "Notify me"), ...body);
});

act("submit", "#telling", async (form) => {
  await seat.api("/notifications", { body: Object.fromEntries(new FormData(form)) });
  closeSheet();
  toast("A first message will come shortly.");
});

act("click", "#stop-telling", async () => {
  await seat.api("/notifications", { method: "DELETE" });
  closeSheet();
  toast("No more messages will come.");
});
