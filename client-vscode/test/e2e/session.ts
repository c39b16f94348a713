/** A real VS Code workbench (code-server, shown in Chromium) with the .vsix installed, in a folder of its own. */
import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { type Browser, type Page, chromium } from "playwright-core";
import { VSIX } from "../../scripts/places";
import { onPath } from "../../src/setup/locate";
import { installTools } from "./tools";

/** Every wait ends as soon as its condition holds. This only bounds a failure on a loaded machine. */
export const PATIENCE_MS = Number(process.env.PATIENCE_SECONDS ?? 90) * 1000;

const SETTINGS = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.cursorBlinking": "solid",
  "editor.fontFamily": "Noto Sans Mono CJK JP",
  "editor.minimap.enabled": false,
  "editor.occurrencesHighlight": "off",
  "editor.stickyScroll.enabled": false,
  "editor.unicodeHighlight.ambiguousCharacters": false,
  "editor.wordBasedSuggestions": "off",
  "editor.wordWrap": "on",
  "explorer.autoReveal": false,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "once",
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "window.autoDetectColorScheme": true,
  "workbench.editor.empty.hint": "hidden",
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export class Session {
  readonly home = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "tenkyo-e2e-")));
  /** Writers' paths have spaces and Japanese in them, and so do these. */
  readonly workspace = path.join(this.home, "夏の report");
  readonly userData = path.join(this.home, "ユーザー data");
  private readonly tools = installTools();
  private host?: ChildProcess;
  private browser?: Browser;

  constructor(private readonly machineSettings: object) {
    fs.mkdirSync(this.workspace);
    this.configure();
    // Also on Ctrl-C and on an uncaught error.
    process.on("exit", () => this.removeAll());
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
  }

  /** Sets the writer's own settings, in place of those that an earlier call added. */
  configure(user: object = {}, machine: object = {}): void {
    const scopes = { User: { ...SETTINGS, ...user }, Machine: { ...this.machineSettings, ...machine } };
    for (const [scope, values] of Object.entries(scopes)) {
      fs.mkdirSync(path.join(this.userData, scope), { recursive: true });
      fs.writeFileSync(path.join(this.userData, scope, "settings.json"), JSON.stringify(values));
    }
  }

  async open(language: string): Promise<Page> {
    const url = await this.startHost();
    this.browser = await chromium.launch({
      executablePath: this.tools.chromium,
      args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    const page = await this.browser.newPage({ viewport: { width: 1360, height: 760 } });
    page.setDefaultTimeout(PATIENCE_MS);
    // What a language pack sets. Extensions follow it; the workbench's own menus stay in English.
    await page.addInitScript(`globalThis._VSCODE_NLS_LANGUAGE = ${JSON.stringify(language)}`);
    await page.goto(`${url}?folder=${encodeURIComponent(this.workspace)}`);
    return page;
  }

  /** The ids of the language servers in this workbench's own process group. */
  servers(): number[] {
    const found = spawnSync("pgrep", ["-g", String(this.host?.pid), "-f", "tenkyo serve"], {
      encoding: "utf8",
    });
    return found.stdout.split("\n").filter(Boolean).map(Number);
  }

  /** Says how many there were. */
  killServers(): number {
    const ids = this.servers();
    for (const id of ids) process.kill(id, "SIGKILL");
    return ids.length;
  }

  /** The workbench's log files of that name, oldest first. */
  log(name: string): string {
    const folder = path.join(this.userData, "logs");
    return fs
      .readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((file) => path.basename(file) === name)
      .sort()
      .map((file) => fs.readFileSync(path.join(folder, file), "utf8"))
      .join("");
  }

  lastLogged(name: string, line: RegExp): string[] {
    return [...this.log(name).matchAll(new RegExp(line, "gm"))].at(-1) ?? [];
  }

  async close(): Promise<void> {
    await this.browser?.close();
    this.removeAll();
  }

  private removeAll(): void {
    const pid = this.host?.pid;
    this.host = undefined;
    try {
      if (pid) process.kill(-pid, "SIGKILL");
    } finally {
      fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
    }
  }

  private startHost(): Promise<string> {
    const { node, codeServer } = this.tools;
    const folders = [
      "--user-data-dir",
      this.userData,
      "--extensions-dir",
      path.join(this.userData, "extensions"),
    ];
    const base = [codeServer, "--config", path.join(this.home, "config.yaml"), ...folders];
    const env = this.environment();
    execFileSync(node, [...base, "--install-extension", VSIX], { env });
    const off = ["telemetry", "update-check", "proxy"].map((name) => `--disable-${name}`);
    const host = (this.host = spawn(node, [...base, "--bind-addr", "127.0.0.1:0", "--auth", "none", ...off], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    }));
    return new Promise((resolve, reject) => {
      let output = "";
      host.on("exit", () => reject(new Error(`code-server ended: ${output}`)));
      host.stdout.on("data", (data) => {
        const url = /listening on (http:\/\/127\S+)\s/.exec((output += String(data)))?.[1];
        if (url) resolve(url);
      });
    });
  }

  /** A writer's machine: no `tenkyo` and no `uv` on PATH. The test downloads no Python, so uv finds this one. */
  private environment(): NodeJS.ProcessEnv {
    const bin = path.join(this.home, "bin");
    const real = "import os, sys; print(os.path.realpath(sys.executable), end='')";
    fs.mkdirSync(bin);
    fs.symlinkSync(execFileSync(onPath("python3") ?? "python3", ["-c", real]), path.join(bin, "python3"));
    return {
      ...process.env,
      EXTENSIONS_GALLERY: "{}",
      PATH: [bin, "/usr/bin", "/bin"].join(path.delimiter),
      // Or the workbench would ask a login shell for the developer's own PATH.
      SHELL: "/bin/false",
      TENKYO_CACHE_DIR: path.join(this.home, "index"),
      UV_PYTHON_DOWNLOADS: "never",
      XDG_CACHE_HOME: this.home,
      XDG_CONFIG_HOME: this.home,
      XDG_DATA_HOME: this.home,
    };
  }
}
