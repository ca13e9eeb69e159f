import { base64 } from "./client.js";
import { enter, host, offerKey } from "./hosting.js";
import { act, explain, on, one } from "./page.js";

const form = one("#founding");

async function ownFiles() {
  const chosen = [...form.elements.files.files];
  const main = chosen.filter((file) => /\.(toml|json)$/i.test(file.name));
  if (main.length !== 1) throw new Error("Choose one campaign file, together with the sheets that it names.");
  const files = Object.fromEntries(await Promise.all(chosen.map(async (file) => [file.name, await base64(file)])));
  return { campaign: main[0].name, files };
}

on("change", "[name=source]", ({ value }) => (one("#own").hidden = value !== "own"));

act("submit", "#founding", async () => {
  try {
    const links = await host(form, "/api/campaigns", form.elements.source.value === "own" ? await ownFiles() : {});
    enter(links.find((link) => link.role === "gm"), { showingLinks: true });
  } catch (error) {
    Object.assign(one("#faults"), { textContent: explain(error), hidden: false });
  }
});

offerKey(form);
