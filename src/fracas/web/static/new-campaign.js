import { base64 } from "./client.js";
import { enter, host, offerKey } from "./hosting.js";
import { act, explain, make, on, one } from "./page.js";

const form = one("#founding");

async function ownFiles() {
  const chosen = [...form.elements.files.files];
  const main = chosen.filter((file) => /\.(toml|json)$/i.test(file.name));
  if (main.length !== 1) throw new Error("Choose one campaign file, together with the sheets that it names.");
  const files = Object.fromEntries(await Promise.all(chosen.map(async (file) => [file.name, await base64(file)])));
  return { campaign: main[0].name, files };
}

on("change", "[name=source]", ({ value }) => (one("#own").hidden = value !== "own"));
on("input", "#founding", () => (one("#faults").hidden = true));

act("submit", "#founding", async () => {
  try {
    const body = form.elements.source.value === "own" ? await ownFiles() : {};
    const { links, warnings } = await host(form, "/api/campaigns", body);
    const gm = links.find((link) => link.role === "gm");
    const goOn = () => enter(gm, { showingLinks: true });
    if (!warnings.length) return goOn();
    form.replaceChildren(
      ...warnings.map(({ message }) => make("p", { className: "callout warn" }, message)),
      make("button", { type: "button", className: "primary large", onclick: goOn }, "Go on to the campaign"),
    );
  } catch (error) {
    Object.assign(one("#faults"), { textContent: explain(error), hidden: false });
  }
});

offerKey(form);
