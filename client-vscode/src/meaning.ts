/** The optional models: the user's settings for them, and the command that turns them on. */
import { ConfigurationTarget, l10n, window, workspace } from "vscode";
import type { Server } from "./server";

/** These settings have the scope "machine", so no workspace can set them. */
export function meaningSettings(): { enabled: boolean; env: NodeJS.ProcessEnv } {
  const settings = workspace.getConfiguration("tenkyo.meaning");
  const folder = settings.get("modelsFolder", "").trim();
  return { enabled: settings.get("enabled", false), env: folder ? { TENKYO_MODELS_DIR: folder } : {} };
}

export async function enableMeaning(server: Server): Promise<void> {
  const question = l10n.t("Download about 1.4 GB to check meaning?");
  const detail = l10n.t(
    "Two language models then find translated and heavily reworded passages, and reversed claims. They take 2.5 GB of disk and run on this computer. Your writing is not sent anywhere.",
  );
  if (!(await window.showInformationMessage(question, { modal: true, detail }, l10n.t("Download")))) return;
  const settings = workspace.getConfiguration("tenkyo");
  // A server that the user installed is theirs to add to. It says what it lacks.
  if (!settings.get("server.path", "").trim() && !(await server.install(true))) return;
  await settings.update("meaning.enabled", true, ConfigurationTarget.Global);
}
