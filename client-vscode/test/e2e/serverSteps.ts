/** Steps that start the server again: after a crash, with the models, in Restricted Mode, and on a reload. */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { ROOT } from "../../scripts/places";
import { emptyIndexBehindProxy } from "./proxy";
import { INSTALL_MS, type Steps, openDraft, openExample, openRewrite } from "./scene";
import { eventually } from "./workbench";

const WITH_MODELS = path.join(ROOT, ".tools/meaning/bin/tenkyo");
const RELOADS = 3;
/** A reloaded workbench keeps the cores busy for a while, and gives no sign when it is done. */
const SETTLING_MS = 4000;

export const SERVER_STEPS: Steps = {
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
