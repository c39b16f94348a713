/** What the writer sees of setting up: the offer, the progress, and what failed. */
import { type LogOutputChannel, ProgressLocation, l10n, window, workspace } from "vscode";
import { reportFailure } from "../notices";
import { type Folders, type Stage, install } from "./environment";

const STAGES: Record<Stage, { share: number; doing: () => string; failed: (cause: string) => string }> = {
  installer: {
    share: 10,
    doing: () => l10n.t("downloading the installer"),
    failed: (cause) => l10n.t("Tenkyo could not download its installer. Check your connection. {0}", cause),
  },
  python: {
    share: 20,
    doing: () => l10n.t("preparing Python"),
    failed: (cause) => l10n.t("Tenkyo could not get Python. Check your connection. {0}", cause),
  },
  packages: {
    share: 20,
    doing: () => l10n.t("installing the checker and its dictionary"),
    failed: (cause) =>
      l10n.t("Tenkyo could not install its checker. Check your connection and disk space. {0}", cause),
  },
  meaning: {
    share: 5,
    doing: () => l10n.t("installing what checks meaning"),
    failed: (cause) =>
      l10n.t(
        "Tenkyo could not install what checks meaning. Check your connection and disk space. {0}",
        cause,
      ),
  },
  trial: {
    share: 40,
    doing: () => l10n.t("finishing"),
    failed: (cause) => l10n.t("Tenkyo's checker does not run on this computer. {0}", cause),
  },
};

/** Says whether the writer accepted. */
export async function offerSetUp(isUpdate: boolean): Promise<boolean> {
  const message = isUpdate
    ? l10n.t("Tenkyo was updated, and needs to set up its checker again.")
    : l10n.t(
        "Tenkyo needs to download its checker and a dictionary, once. Your writing stays on this computer.",
      );
  return (await window.showInformationMessage(message, l10n.t("Set Up"))) !== undefined;
}

/** Installs the server, with progress. Says whether it did. */
export function setUp(folders: Folders, log: LogOutputChannel, meaning: boolean): Thenable<boolean> {
  const options = {
    location: ProgressLocation.Notification,
    title: l10n.t("Setting up Tenkyo"),
    cancellable: true,
  };
  return window.withProgress(options, async (progress, token) => {
    const abort = new AbortController();
    token.onCancellationRequested(() => abort.abort());
    let stage = STAGES.installer;
    try {
      await install(folders, {
        index: workspace.getConfiguration("tenkyo").get("install.indexUrl", "").trim(),
        env: proxyEnv(),
        meaning,
        signal: abort.signal,
        log: (text) => log.info(text),
        onStage(name) {
          stage = STAGES[name];
          progress.report({ message: stage.doing(), increment: stage.share });
        },
      });
      return true;
    } catch (error) {
      if (!abort.signal.aborted) {
        log.error(error as Error);
        const again = meaning ? "tenkyo.enableMeaning" : "tenkyo.install";
        void reportFailure(stage.failed((error as Error).message), l10n.t("Try Again"), again);
      }
      return false;
    }
  });
}

/** uv reads the system's proxy by itself, but not the editor's. Only the user's own setting is passed on. */
function proxyEnv(): NodeJS.ProcessEnv {
  const http = workspace.getConfiguration("http");
  const proxy = http.inspect<string>("proxy")?.globalValue;
  const direct = http.inspect<string[]>("noProxy")?.globalValue?.join(",");
  return { ...(proxy && { HTTPS_PROXY: proxy, HTTP_PROXY: proxy }), ...(direct && { NO_PROXY: direct }) };
}
