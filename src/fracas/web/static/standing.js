// Standing answers: the sheet on which a round's orders are given, and withdrawing them.

import { act, all, closeSheet, on, one, toast } from "./page.js";
import * as seat from "./seat.js";
import { EditStatus } from "./status.js";

export const openOrders = () => seat.open("/orders");

const statusOf = (form) => new EditStatus(one("output", form), { unsent: "Not given yet", failed: "Not given." });

/** A row's answers in order of preference. Any after a blank one are out of sight, and do not count. */
function answersIn(row) {
  const typed = one("input", row)?.value.split(";");
  const answers = (typed ?? all("select", row).map((menu) => menu.value)).map((answer) => answer.trim());
  return answers.slice(0, [...answers, ""].indexOf(""));
}

function ordersIn(form) {
  const { lasts, condition } = form.elements;
  const orders = all("[data-topic]", form).map((row) => {
    const [topic, subjects] = JSON.parse(row.dataset.topic);
    return { topic, subjects, answers: answersIn(row), lasts: lasts.value, condition: condition.value };
  });
  return orders.filter(({ answers }) => answers.length);
}

on("input", "#orders", (form) => statusOf(form).show("unsent"));

act("submit", "#orders", (form) =>
  seat.asSeen(form, async (tag) => {
    await statusOf(form).during(seat.api("/standing-answers", { tag, body: { give: ordersIn(form) } }));
    // One round's orders stay on the sheet, as the start of the next one's.
    if (form.elements.lasts.value === "always") seat.sent(form);
    closeSheet();
    toast("Orders given.");
  }),
);

act("click", "[data-withdraw]", async ({ dataset }) => {
  try {
    await seat.api("/standing-answers", { body: { withdraw: [Number(dataset.withdraw)] } });
  } finally {
    await openOrders();
  }
});
