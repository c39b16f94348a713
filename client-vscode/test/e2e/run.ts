/** Drives tenkyo.vsix in a real workbench. docs/vscode.md lists the options. */
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { CLIENT } from "../../scripts/places";
import { SERVER_STEPS } from "./serverSteps";
import { Session } from "./session";
import { WRITING_STEPS } from "./steps";
import { TEXTS } from "./texts";
import { wording } from "./wording";
import { Workbench } from "./workbench";

const STEPS = { ...WRITING_STEPS, ...SERVER_STEPS };
const SCREENSHOTS = path.join(CLIENT, "screenshots");

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    japanese: { type: "boolean" },
    screenshots: { type: "boolean" },
    server: { type: "string" },
  },
});
const language = options.japanese ? "ja" : "en";

function chosenSteps() {
  const unknown = positionals.find((name) => !(name in STEPS));
  if (unknown) throw new Error(`There is no step "${unknown}". The steps: ${Object.keys(STEPS).join(", ")}`);
  return Object.entries(STEPS).filter(([name]) =>
    name === "install" ? !options.server : positionals.length === 0 || positionals.includes(name),
  );
}

async function shoot(bench: Workbench, name: string, contrast = false): Promise<void> {
  if (!options.screenshots) return;
  for (const scheme of ["dark", ...(contrast ? (["contrast"] as const) : []), "light"] as const) {
    await bench.colourScheme(scheme);
    // Only for the picture: webviews repaint a moment after the workbench, and give no sign of it.
    await bench.page.waitForTimeout(700);
    await bench.page.screenshot({ path: path.join(SCREENSHOTS, `${name}-${language}-${scheme}.png`) });
  }
}

async function main(): Promise<void> {
  const steps = chosenSteps();
  const session = new Session(options.server ? { "tenkyo.server.path": path.resolve(options.server) } : {});
  const bench = new Workbench(await session.open(language));
  await bench.trust(true);
  for (const [name, step] of steps) {
    const started = Date.now();
    const folder = path.join(session.workspace, name);
    fs.mkdirSync(folder);
    try {
      await step({
        session,
        bench,
        folder,
        texts: TEXTS[language],
        says: wording(language),
        shoot: (part, more) => shoot(bench, `${name}-${part}`, more?.contrast),
      });
      console.log(`ok      ${name} (${Math.round((Date.now() - started) / 1000)} s)`);
    } catch (error) {
      process.exitCode = 1;
      const picture = path.join(SCREENSHOTS, `failed-${name}.png`);
      await bench.page.screenshot({ path: picture });
      console.log(`FAILED  ${name} (${picture})\n${(error as Error).stack ?? ""}`);
      if (name === "install") break;
    }
    await bench.tidy();
  }
  if (process.exitCode) console.log(`The extension's log:\n${session.log("Tenkyo.log")}`);
  await session.close();
}

void main();
