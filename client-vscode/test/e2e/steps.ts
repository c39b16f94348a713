/** A writer's day. Each step after the first makes a project of its own, so that any can run alone. */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { ROOT } from "../../scripts/places";
import { emptyIndexBehindProxy } from "./proxy";
import type { Session } from "./session";
import type { Texts } from "./texts";
import { type Workbench, eventually, squeezed } from "./workbench";

export interface Scene {
  session: Session;
  bench: Workbench;
  /** An empty folder in the workspace. */
  folder: string;
  texts: Texts;
  says: (english: string) => RegExp;
  /** Takes screenshots, if they were asked for. */
  shoot: (name: string, options?: { contrast: boolean }) => Promise<void>;
}

const EXAMPLES = path.join(ROOT, "examples");
/** Setting up downloads the dependencies and builds the dictionary's package. */
const INSTALL_MS = 10 * 60 * 1000;
const WITH_MODELS = path.join(ROOT, ".tools/meaning/bin/tenkyo");
const RELOADS = 3;
/** A reloaded workbench keeps the cores busy for a while, and gives no sign when it is done. */
const SETTLING_MS = 4000;

/** Opens a draft that has the example's library and bibliography. */
async function openDraft({ bench, folder }: Scene, text: string, name = "draft.md"): Promise<string> {
  fs.cpSync(EXAMPLES, folder, {
    recursive: true,
    filter: (file) => !path.basename(file).startsWith("draft"),
  });
  const draft = path.join(folder, name);
  fs.writeFileSync(draft, `${text}\n`);
  await bench.open(draft);
  return draft;
}

async function openRewrite(scene: Scene, name?: string): Promise<string> {
  const { opening, rewrite, closing } = scene.texts;
  const draft = await openDraft(scene, opening + rewrite + closing, name);
  await scene.bench.marksAre(rewrite);
  return draft;
}

async function openExample({ bench, folder, texts }: Scene): Promise<void> {
  fs.cpSync(EXAMPLES, folder, { recursive: true });
  await bench.open(path.join(folder, texts.example));
  await bench.statusIs("warning");
}

export const STEPS: Record<string, (scene: Scene) => Promise<void>> = {
  async install(scene) {
    const { bench, says, shoot } = scene;
    await openDraft(scene, scene.texts.opening);
    await bench.statusIs("cloud-download");
    await shoot("offer");
    // The offer hides itself after a while, which the status bar item does not.
    await bench.status.click();
    const progress = bench.toast(says("Setting up Tenkyo"));
    await progress.getByRole("button", { name: "Cancel" }).click();
    await bench.statusIs("cloud-download");

    await bench.status.click();
    await progress.filter({ hasText: says("installing the checker and its dictionary") }).waitFor();
    await shoot("progress");
    await bench.status
      .locator(".codicon-check, .codicon-cloud-download, .codicon-error")
      .waitFor({ timeout: INSTALL_MS });
    assert.match(await bench.status.innerText(), says("Nothing found"));
  },

  async example({ bench, says, texts, shoot }) {
    await bench.command("Welcome: Open Walkthrough...");
    await bench.choices.filter({ hasText: says("Get started with Tenkyo") }).click();
    await bench.page.getByText(says("Try the example")).click();
    const button = bench.page.getByRole("button", { name: says("Open the Example") }).last();
    await bench.sideBySide.getByRole("table").waitFor();
    await shoot("walkthrough");
    await button.click();
    await bench.activeTab.filter({ hasText: texts.example }).waitFor();
    await bench.status.filter({ hasText: /\b4\b/ }).waitFor();
  },

  async library({ bench, folder, says, texts, shoot }) {
    const sources = path.join(folder, "読んだ papers");
    const settings = path.join(folder, "tenkyo.toml");
    const own = '# Keep this comment.\nsensitivity = "normal"\n';
    fs.cpSync(path.join(EXAMPLES, "references"), sources, { recursive: true });
    fs.writeFileSync(settings, own);
    fs.writeFileSync(path.join(folder, "draft.txt"), texts.rewrite);
    await bench.open(path.join(folder, "draft.txt"));
    await bench.statusIs("circle-slash");
    await shoot("none");
    await bench.status.click();
    await bench.answer(says("Choose the folder that holds your sources"), `${sources}/`);
    await bench.marksAre(texts.rewrite);
    await shoot("added");
    const written = fs.readFileSync(settings, "utf8");
    assert.ok(written.includes(own) && written.includes('"読んだ papers"'), written);
  },

  async typing(scene) {
    const { bench, texts, shoot } = scene;
    await openDraft(scene, texts.opening);
    await bench.statusIs("check");
    await bench.click(texts.opening);
    await bench.page.keyboard.press("End");
    await bench.page.keyboard.type(texts.rewrite + texts.closing);
    await bench.marksAre(texts.rewrite);
    await bench.statusIs("warning");
    await shoot("marked");
    // While text is typed before it, the mark neither blinks nor slips.
    await bench.page.keyboard.press("Control+Home");
    await bench.page.keyboard.press("Enter");
    await bench.page.keyboard.press("Control+Home");
    for (const character of texts.closing.trim()) {
      await bench.page.keyboard.type(character);
      assert.equal(await bench.marked(), squeezed(texts.rewrite));
    }
  },

  async formats(scene) {
    const { bench } = scene;
    for (const name of ["draft.tex", "draft.typ", "draft.qmd"]) await openRewrite(scene, name);
    // It has no folder, so it borrows the library of the open drafts.
    await bench.command("File: New Untitled Text File");
    await bench.activeTab.filter({ hasText: "Untitled" }).waitFor();
    await bench.statusIs("check");
    await bench.page.keyboard.insertText(scene.texts.rewrite);
    await bench.marksAre(scene.texts.rewrite);
    await bench.command("View: Revert and Close Editor");
  },

  async hover(scene) {
    const { bench, texts, shoot } = scene;
    await openExample(scene);
    const hover = await bench.hover(texts.inRewrite, new RegExp(`${texts.inSource}.*Quick Fix`, "s"));
    for (const mark of ["strong", "ins"]) await hover.locator(`blockquote ${mark}`).first().waitFor();
    await shoot("rewrite");
    await hover.locator(".rendered-markdown a").first().click();
    await bench.activeTab.filter({ hasText: texts.source }).waitFor();
    await bench.statusIs("book");
  },

  async overview(scene) {
    const { bench, texts, shoot } = scene;
    await openExample(scene);
    await bench.status.click();
    const passage = bench.treeRow(texts.rewrite.slice(0, 12));
    await passage.click();
    await bench.page
      .locator('[id="status.editor.selection"]', { hasText: `(${texts.rewrite.length} selected)` })
      .waitFor();
    await shoot("tree");
  },

  async sideBySide(scene) {
    const { bench, says, texts, shoot } = scene;
    await openExample(scene);
    const hover = await bench.hover(texts.inRewrite, texts.inSource);
    await hover.getByText(says("Compare side by side")).click();
    const view = bench.sideBySide;
    const draftSide = view.locator(".draft .passage", { hasText: texts.rewrite });
    await draftSide.waitFor();
    await view.locator(".source mark.swap").first().waitFor();
    await view.locator(".source mark.shared").first().waitFor();
    await hover.waitFor({ state: "hidden" });
    await shoot("rewrite", { contrast: true });
    await eventually(async () => assert.ok(await view.locator("body").evaluate(() => document.hasFocus())));
    await bench.page.keyboard.press("ArrowRight");
    await draftSide.waitFor({ state: "detached" });
    await shoot("next");
    await view.locator("#previous").press("Enter");
    await draftSide.waitFor();
    await view.locator("#fix").click();
    await bench.menuEntry(says("Cite {source}")).waitFor();
    await bench.page.keyboard.press("Escape");
    await view.locator("#source").click();
    await bench.activeTab.filter({ hasText: texts.source }).waitFor();
  },

  async cite(scene) {
    const { bench, texts, shoot } = scene;
    await openRewrite(scene);
    const fix = await bench.quickFix(texts.inRewrite, scene.says("Cite {source}"));
    await shoot("menu");
    await bench.pick(fix);
    await bench.marksAre();
    await bench.statusIs("check");
    assert.ok((await bench.text()).includes(`[@${texts.key}]`));
    await shoot("done");
  },

  async wrongCitation(scene) {
    const { bench, texts, shoot } = scene;
    await openDraft(scene, `${"\n".repeat(10)}${texts.claim} [@${texts.key}]${texts.stop}`);
    await bench.statusIs("warning");
    await bench.hover(texts.key, texts.rightKey);
    await shoot("hover");
    await bench.pick(await bench.quickFix(texts.key, texts.rightKey));
    await bench.marksAre();
    await bench.statusIs("check");
    assert.equal(await bench.text(), squeezed(`${texts.claim}[@${texts.rightKey}]${texts.stop}`));
    await bench.hover(texts.rightKey, scene.says("Supported"));
    await shoot("fixed");
  },

  async findSource(scene) {
    const { bench, says, texts, shoot } = scene;
    await openDraft(scene, texts.claim + texts.stop);
    await bench.status.locator(".codicon-check, .codicon-warning").waitFor();
    await bench.command(says("Find a Source for This Sentence"));
    await bench.picker.locator(".quick-input-title", { hasText: texts.claim.slice(0, 12) }).waitFor();
    await shoot("picker");
    await bench.page.keyboard.press("Enter");
    await eventually(async () => assert.ok((await bench.text()).includes(`[@${texts.rightKey}]`)));
  },

  async dismiss(scene) {
    const { bench, says, session, texts, shoot } = scene;
    await openRewrite(scene);
    await bench.pick(await bench.quickFix(texts.inRewrite, says("Dismiss this finding")));
    await bench.marksAre();
    await bench.statusIs("check");
    await shoot("done");
    const before = session.servers();
    await bench.command(says("Restart"));
    await eventually(() => assert.ok(session.servers().some((id) => !before.includes(id))));
    await bench.statusIs("check");
  },

  async pdf(scene) {
    const { bench, folder, texts, shoot } = scene;
    await openDraft(scene, `${"\n".repeat(10)}${texts.onlyInPdf}`);
    await bench.statusIs("check");
    const printer = (await bench.page.context().browser()?.newPage()) ?? assert.fail();
    await printer.setContent(`<title>fountains.pdf</title><p lang="ja">${texts.onlyInPdf}</p>`);
    fs.writeFileSync(path.join(folder, "references/fountains.pdf"), await printer.pdf());
    await printer.close();
    await bench.marksAre(texts.onlyInPdf);
    await bench.hover(texts.onlyInPdf.slice(0, 8), "fountains.pdf");
    await shoot("marked");

    fs.writeFileSync(path.join(folder, "references/broken.pdf"), "%PDF-1.7 and nothing more");
    await bench.statusIs("color-mode");
    await bench.status.click();
    await bench.treeRow("broken.pdf").waitFor();
    await shoot("unread");
  },

  async reports(scene) {
    const { bench, folder, says, texts, shoot } = scene;
    const save = async (name: string) => {
      await bench.answer(says("Save the report"), path.join(folder, name));
      return eventually(() => {
        const page = fs.readFileSync(path.join(folder, name), "utf8");
        assert.match(page, /<\/html>/);
        return page;
      });
    };
    await openRewrite(scene);
    await bench.command(says("Export Report"));
    assert.ok((await save("draft.html")).includes(texts.source));
    await bench.command(says("Compare the Documents in This Folder"));
    await bench.answer(says("Choose the folder of documents to compare"), path.join(folder, "references/"));
    assert.match(await save("class.html"), /<svg/);
    await shoot("written");
  },

  async crash(scene) {
    const { bench, session, texts, shoot } = scene;
    await openRewrite(scene);
    assert.equal(session.killServers(), 1);
    // Only a new server can mark what is typed now.
    await bench.page.keyboard.press("Control+End");
    await bench.page.keyboard.insertText(`\n${texts.rewrite}`);
    await bench.marksAre(texts.rewrite, texts.rewrite);

    // One that keeps dying is given up on, in plain view, with no marks left to mislead.
    await eventually(async () => {
      session.killServers();
      assert.ok(await bench.status.locator(".codicon-error").isVisible());
    });
    await bench.marksAre();
    await eventually(() => assert.match(session.log("Tenkyo.log"), /The server ended: SIGKILL/));
    await shoot("stopped");
    await bench.status.click();
    await bench.marksAre(texts.rewrite, texts.rewrite);
  },

  /** The index is behind a proxy and has nothing, so no model is ever downloaded. */
  async meaning(scene) {
    const { bench, session, says, texts, shoot } = scene;
    const network = await emptyIndexBehindProxy();
    try {
      session.configure(
        { "http.proxy": network.proxy },
        { "tenkyo.install.indexUrl": network.index, "tenkyo.server.path": "" },
      );
      await bench.openFolder(session.workspace);
      await openDraft(scene, texts.rewrite);
      await bench.command(says("Check Meaning Too"));
      await bench.dialogue.filter({ hasText: /\d [GM]B/ }).waitFor();
      await shoot("question");
      await bench.dialogue.getByRole("button", { name: "Cancel" }).click();
      await bench.command(says("Check Meaning Too"));
      assert.deepEqual(network.tunnelled, []);
      await bench.dialogue.getByRole("button", { name: says("Download") }).click();
      await bench
        .toast(/simple\/uv\/: HTTP 404/)
        .getByRole("button", { name: says("Try Again") })
        .waitFor();
      await shoot("failed");
      assert.deepEqual(network.tunnelled, [new URL(network.index).host]);
      assert.doesNotMatch(
        fs.readFileSync(path.join(session.userData, "Machine/settings.json"), "utf8"),
        /meaning/,
      );
    } finally {
      network.close();
      session.configure();
    }
    await bench.marksAre(texts.rewrite);
  },

  /** With the real embedding model, which the server downloads. */
  async translation(scene) {
    const { bench, session, says, texts, shoot } = scene;
    if (!fs.existsSync(WITH_MODELS)) {
      console.log("        not run: it needs what .ci/meaning installs");
      return;
    }
    try {
      session.configure({}, { "tenkyo.server.path": WITH_MODELS });
      await bench.openFolder(session.workspace);
      await openDraft(scene, texts.translated);
      await bench.statusIs("check");
      await bench.command(says("Check Meaning Too"));
      await bench.dialogue.getByRole("button", { name: says("Download") }).click();
      await bench.status.filter({ hasText: says("Checking meaning") }).waitFor();
      await shoot("refining");
      await bench.status.locator(".codicon-warning").waitFor({ timeout: INSTALL_MS });
      await bench.marksAre(texts.translated);
      await bench.hover(texts.inTranslated, "⟨1⟩");
      await shoot("hover");
      await bench.click(texts.inTranslated);
      await bench.command(says("Show Side by Side"));
      await bench.sideBySide.getByText("⟨3⟩").first().waitFor();
      await shoot("side-by-side");
    } finally {
      session.configure();
      await bench.openFolder(session.workspace);
    }
  },

  async restricted(scene) {
    const { bench, session, texts, shoot } = scene;
    const folder = path.join(session.home, "from a stranger");
    const program = path.join(folder, "tenkyo");
    const settings = {
      "tenkyo.server.path": program,
      "tenkyo.meaning.enabled": true,
      "tenkyo.meaning.modelsFolder": folder,
    };
    fs.mkdirSync(path.join(folder, ".vscode"), { recursive: true });
    fs.writeFileSync(path.join(folder, ".vscode/settings.json"), JSON.stringify(settings));
    fs.writeFileSync(program, '#!/bin/sh\ntouch "$0.ran"\n', { mode: 0o755 });
    await bench.openFolder(folder);
    await bench.trust(false);
    await bench.page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor();
    await openRewrite({ ...scene, folder });
    // With the models on, it would be refining, or partly checked for want of them.
    await bench.statusIs("warning");
    await bench.hover(texts.inRewrite, texts.inSource);
    await shoot("marked");
    assert.ok(!fs.existsSync(`${program}.ran`));
    for (const id of session.servers()) {
      assert.ok(!fs.readFileSync(`/proc/${id}/environ`, "utf8").includes(`TENKYO_MODELS_DIR=${folder}`));
    }
    await bench.openFolder(session.workspace);
  },

  /** Prints the times from activation to the first marks, with a warm index. Machines differ, so it sets no limit. */
  async reload(scene) {
    const { bench, session, says } = scene;
    /** When the first check after `start` was done, and how long its server had been running. */
    const firstCheck = (start: number) =>
      eventually(() => {
        const line = /^(\S+ \S+) .*first check was done (\d+)/;
        const [, time = "", took] = session.lastLogged("Tenkyo.log", line);
        assert.ok(Date.parse(time) > start);
        return [Date.parse(time), Number(took)] as const;
      });
    await openExample(scene);
    for (let run = 0; run < RELOADS; run++) {
      const marked = await bench.reloadUntilMarked();
      const [, activated = ""] = session.lastLogged(
        "remoteexthost.log",
        /^(\S+ \S+) .*_doActivateExtension tenkyo/,
      );
      const start = Date.parse(activated);
      const [checked, server] = await firstCheck(start);
      await bench.page.waitForTimeout(SETTLING_MS);
      const restarted = Date.now();
      await bench.command(says("Restart"));
      const [, atRest] = await firstCheck(restarted);
      console.log(
        `        first marks ${marked - start} ms after activation: ${checked - server - start} to start the server,`,
        `${server} in it (${atRest} once the window is at rest), ${marked - checked} to draw`,
      );
    }
  },
};
