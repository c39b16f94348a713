/** Notifications. */
import { commands, l10n, window } from "vscode";

/** Shows an error with the command that may mend it, and the way to the log. */
export async function reportFailure(message: string, remedy: string, command: string, ...args: unknown[]) {
  const choice = await window.showErrorMessage(withoutLinks(message), remedy, l10n.t("Show the Log"));
  if (choice === remedy) await commands.executeCommand(command, ...args);
  else if (choice) await commands.executeCommand("tenkyo.showLog");
}

/** Notifications turn `[a](command:b)` into a link, and a file's name or a writer's sentence may read like one. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "]\u200b(");
}
