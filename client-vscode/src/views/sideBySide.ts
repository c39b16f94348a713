/** The panel that shows a passage of the draft beside its source's. */
import { Uri, ViewColumn, type WebviewPanel, commands, env, l10n, window } from "vscode";
import type { Drafts } from "../drafts";
import { reveal, toRange } from "../navigation";
import type { Pair, Place } from "../protocol";
import type { Server } from "../server";
import type { Action, Shown } from "../webview/messages";

export class SideBySide {
  private panel?: WebviewPanel;
  private uri = "";
  private pairs: Pair[] = [];
  private index = 0;
  private latest = 0;
  /** What the page shows. Sending it again would lose the reader's selection. */
  private sent = "";

  constructor(
    private readonly server: Server,
    private readonly drafts: Drafts,
    private readonly extension: Uri,
  ) {}

  async open(place: Place): Promise<void> {
    const answer = await this.server.request("tenkyo/sideBySide", place);
    // The hover that was clicked would stay, on top of the panel.
    await commands.executeCommand("editor.action.hideHover");
    this.latest++;
    this.uri = place.uri;
    this.pairs = answer?.pairs ?? [];
    this.index = answer?.current ?? 0;
    this.panel ??= this.createPanel();
    this.panel.reveal();
    this.render();
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private createPanel(): WebviewPanel {
    const panel = window.createWebviewPanel("tenkyo.sideBySide", l10n.t("Side by Side"), ViewColumn.Beside, {
      enableScripts: true,
      localResourceRoots: ["dist", "media"].map((name) => Uri.joinPath(this.extension, name)),
    });
    const { webview } = panel;
    const address = (file: string) => webview.asWebviewUri(Uri.joinPath(this.extension, file)).toString();
    const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
    webview.html = `<!doctype html>
      <html lang="${env.language}">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="${policy}">
          <link rel="stylesheet" href="${address("media/side-by-side.css")}">
        </head>
        <body><script src="${address("dist/page.js")}"></script></body>
      </html>`;
    webview.onDidReceiveMessage((action: Action) => this.act(action));
    const following = this.drafts.onChange(() => this.refresh());
    panel.onDidDispose(() => {
      following.dispose();
      this.panel = undefined;
    });
    return panel;
  }

  /** Follows the writer's edits, and their move to another draft. */
  private async refresh(): Promise<void> {
    const turn = ++this.latest;
    const uri = this.drafts.current?.uri.toString() ?? this.uri;
    const answer = await this.server.request("tenkyo/sideBySide", { uri }).catch(() => null);
    if (turn !== this.latest) return;
    if (answer)
      this.index = uri === this.uri ? Math.max(0, Math.min(this.index, answer.pairs.length - 1)) : 0;
    this.uri = uri;
    this.pairs = answer?.pairs ?? [];
    this.render();
  }

  private async act(action: Action): Promise<void> {
    if (action === "ready") {
      this.sent = "";
      this.render();
      return;
    }
    const pair = this.pairs[this.index];
    if (!pair) return;
    if (action === "previous" || action === "next") {
      this.index = (this.index + (action === "next" ? 1 : -1) + this.pairs.length) % this.pairs.length;
      this.render();
      const editor = window.visibleTextEditors.find(({ document }) => document.uri.toString() === this.uri);
      const shown = this.pairs[this.index];
      if (shown) editor?.revealRange(toRange(shown.draft.location.range));
    } else if (action === "fix") {
      await reveal(pair.draft.location);
      await commands.executeCommand("editor.action.quickFix");
    } else {
      await reveal(pair[action].location);
    }
  }

  private render(): void {
    const shown: Shown = {
      pair: this.pairs[this.index],
      caption:
        this.pairs.length > 0
          ? `${this.index + 1} / ${this.pairs.length}`
          : l10n.t("There is no passage to compare. The status bar says what was checked."),
      labels: {
        previous: l10n.t("Previous"),
        next: l10n.t("Next"),
        fix: l10n.t("Fix…"),
        draft: l10n.t("Draft"),
        source: l10n.t("Source"),
        shared: l10n.t("shared words"),
        swap: l10n.t("synonym"),
        keys: l10n.t("← → previous and next"),
      },
    };
    const text = JSON.stringify(shown);
    if (text !== this.sent) void this.panel?.webview.postMessage(shown);
    this.sent = text;
  }
}
