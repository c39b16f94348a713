/** The status bar item. Each state has its own icon and words, so that "not checked" never looks like "clean". */
import { type Disposable, StatusBarAlignment, ThemeColor, l10n, window } from "vscode";
import type { Drafts } from "../drafts";
import type { Status } from "../protocol";
import type { Phase, Server } from "../server";

type State = Status["state"] | Exclude<Phase, "running">;

const OVERVIEW = "tenkyo.overview.focus";

const LOOKS: Record<State, { icon: string; command: string; background?: "warning" | "error" }> = {
  missing: { icon: "cloud-download", command: "tenkyo.install", background: "warning" },
  installing: { icon: "loading~spin", command: "tenkyo.showLog" },
  starting: { icon: "loading~spin", command: "tenkyo.showLog" },
  stopped: { icon: "error", command: "tenkyo.restart", background: "error" },
  indexing: { icon: "sync~spin", command: OVERVIEW },
  checking: { icon: "loading~spin", command: OVERVIEW },
  refining: { icon: "sync~spin", command: OVERVIEW },
  clean: { icon: "check", command: OVERVIEW },
  findings: { icon: "warning", command: OVERVIEW },
  partial: { icon: "color-mode", command: OVERVIEW, background: "warning" },
  noLibrary: { icon: "circle-slash", command: "tenkyo.addLibrary" },
  failed: { icon: "error", command: OVERVIEW, background: "error" },
  source: { icon: "book", command: OVERVIEW },
};

export function showStatus(server: Server, drafts: Drafts): Disposable[] {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Left);
  item.name = "Tenkyo";
  const listener = drafts.onChange(() => {
    const document = drafts.inView;
    if (!document) {
      item.hide();
      return;
    }
    const { state, text, detail } = drafts.status(document) ?? withoutStatus(server.phase);
    const { icon, command, background } = LOOKS[state];
    item.text = `$(${icon}) Tenkyo: ${text}`;
    item.tooltip = detail;
    item.command = command;
    item.backgroundColor = background && new ThemeColor(`statusBarItem.${background}Background`);
    item.accessibilityInformation = { label: `Tenkyo: ${text}`, role: "button" };
    item.show();
  });
  return [item, listener];
}

function withoutStatus(phase: Phase): { state: State; text: string; detail?: string } {
  switch (phase) {
    case "missing":
      return { state: phase, text: l10n.t("Not set up"), detail: l10n.t("Click to set up.") };
    case "installing":
      return { state: phase, text: l10n.t("Setting up") };
    case "starting":
      return { state: phase, text: l10n.t("Starting") };
    case "stopped":
      return {
        state: phase,
        text: l10n.t("Stopped"),
        detail: l10n.t("Nothing is being checked. Click to restart."),
      };
    case "running":
      return { state: "checking", text: l10n.t("Checking") };
  }
}
