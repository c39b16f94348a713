/** Commands that ask for a file or a folder, and leave the work to the server. */
import { cp } from "node:fs/promises";
import path from "node:path";
import {
  type Memento,
  ProgressLocation,
  type TextDocument,
  Uri,
  commands,
  env,
  l10n,
  window,
  workspace,
} from "vscode";
import { openInside, openOutside } from "./navigation";
import { withoutLinks } from "./notices";
import type { Outcome } from "./protocol";
import type { Server } from "./server";
import type { Folders } from "./setup/environment";

/** Opens a copy that the writer may edit, and that keeps their edits. */
export async function openExample({ bundled, storage }: Folders): Promise<void> {
  const copy = path.join(storage, "example");
  await cp(path.join(bundled, "examples"), copy, { recursive: true, force: false });
  const draft = env.language.startsWith("ja") ? "draft-ja.md" : "draft-en.md";
  await openInside(Uri.file(path.join(copy, draft)), { preview: false });
}

export async function addLibrary(server: Server, draft?: TextDocument, given?: Uri): Promise<void> {
  await server.connection();
  const folder = given ?? (await askFolder(l10n.t("Choose the folder that holds your sources"), draft));
  if (!folder) return;
  const argument = { folder: folder.toString(), uri: draft?.uri.toString() };
  void announce(
    await server.execute("tenkyo.server.addLibrary", argument),
    openInside,
    l10n.t("Open tenkyo.toml"),
  );
}

/** Once only: a Markdown file is not always a draft, and the status bar goes on saying it. */
export async function offerLibrary(memory: Memento): Promise<void> {
  if (memory.get("offeredLibrary")) return;
  void memory.update("offeredLibrary", true);
  const message = l10n.t("To check your draft, Tenkyo needs the folder where you keep your sources.");
  if (await window.showInformationMessage(message, l10n.t("Add a Library Folder")))
    await commands.executeCommand("tenkyo.addLibrary");
}

export async function exportReport(server: Server, draft: TextDocument): Promise<void> {
  const target = await askTarget(draft.isUntitled ? undefined : draft.fileName);
  if (!target) return;
  const argument = { uri: draft.uri.toString(), target: target.toString() };
  const progress = { location: ProgressLocation.Window, title: l10n.t("Writing the report") };
  void announce(
    await window.withProgress(progress, () => server.execute("tenkyo.server.exportReport", argument)),
    openOutside,
  );
}

export async function compareFolder(server: Server, given?: Uri): Promise<void> {
  await server.connection();
  const folder = given ?? (await askFolder(l10n.t("Choose the folder of documents to compare")));
  // Beside the folder: inside it, the report would be one of the documents next time.
  const target = folder && (await askTarget(folder.fsPath));
  if (!target) return;
  const argument = { folder: folder.toString(), target: target.toString() };
  void announce(await server.execute("tenkyo.server.compareFolder", argument), openOutside);
}

async function askFolder(title: string, near?: TextDocument): Promise<Uri | undefined> {
  const defaultUri =
    near && !near.isUntitled ? Uri.joinPath(near.uri, "..") : workspace.workspaceFolders?.[0]?.uri;
  const chosen = await window.showOpenDialog({
    title,
    defaultUri,
    canSelectFiles: false,
    canSelectFolders: true,
  });
  return chosen?.[0];
}

function askTarget(subject?: string): Thenable<Uri | undefined> {
  const { dir, name } = path.parse(subject ?? "");
  const defaultUri = subject ? Uri.file(path.join(dir, l10n.t("{0}-report.html", name))) : undefined;
  return window.showSaveDialog({ title: l10n.t("Save the report"), defaultUri, filters: { HTML: ["html"] } });
}

async function announce(
  { message, uri }: Outcome,
  open: (uri: Uri) => Thenable<unknown>,
  button = l10n.t("Open"),
): Promise<void> {
  if (await window.showInformationMessage(withoutLinks(message), button)) await open(Uri.parse(uri));
}
