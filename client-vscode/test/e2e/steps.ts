/** A writer's day. Each step after the first makes a project of its own, so that any can run alone. */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { EXAMPLES, INSTALL_MS, type Steps, openDraft, openExample, openRewrite } from "./scene";
import { eventually, squeezed } from "./workbench";

export const WRITING_STEPS: Steps = {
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
    // The last key's marks give no sign when they land, and a new line would displace them on their way.
    await bench.page.waitForTimeout(1500);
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
};
