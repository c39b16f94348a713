/** Wires the server to the views and commands. What to say about a draft is always the server's decision. */
import { type ExtensionContext, Uri, commands, l10n, window, workspace } from "vscode";
import type { Location } from "vscode-languageclient";
import { Drafts } from "./drafts";
import { addLibrary, compareFolder, exportReport, offerLibrary, openExample } from "./files";
import { enableMeaning } from "./meaning";
import { reveal } from "./navigation";
import { reportFailure, withoutLinks } from "./notices";
import type { Node, Place } from "./protocol";
import { Server } from "./server";
import { findSource } from "./views/findSource";
import { showOverview } from "./views/overview";
import { SideBySide } from "./views/sideBySide";
import { showStatus } from "./views/status";

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Tenkyo", { log: true });
  const folders = { bundled: context.asAbsolutePath("bundled"), storage: context.globalStorageUri.fsPath };
  const server = (running = new Server(folders, context.globalState, log));
  void server.restart();
  const drafts = new Drafts(server);
  const sideBySide = new SideBySide(server, drafts, context.extensionUri);

  function draft() {
    if (!drafts.current) throw new Error(l10n.t("Open a draft first."));
    return drafts.current;
  }

  /** Hovers and code actions pass a place, the side view a node, and menus nothing that helps. */
  function place(given?: Place | Node | Uri): Place {
    if (given && "uri" in given) return { ...given, uri: Uri.parse(given.uri).toString() };
    const document = draft();
    const caret = window.visibleTextEditors.find((editor) => editor.document === document)?.selection.start;
    const at = (given && "location" in given ? given.location?.range.start : undefined) ?? caret;
    return { uri: document.uri.toString(), position: at && { line: at.line, character: at.character } };
  }

  const handlers: Record<string, (argument: never) => unknown> = {
    install: () => server.install(),
    enableMeaning: () => enableMeaning(server),
    restart: () => server.restart(),
    showLog: () => log.show(true),
    openExample: () => openExample(folders),
    addLibrary: (given?: unknown) =>
      addLibrary(server, drafts.current, given instanceof Uri ? given : undefined),
    compareFolder: (given?: Uri) => compareFolder(server, given),
    exportReport: () => exportReport(server, draft()),
    findSource: (given?: Place | Uri) => findSource(server, place(given)),
    sideBySide: (given?: Place | Node | Uri) => sideBySide.open(place(given)),
    reveal: (location: Location) => reveal(location),
  };

  /** In a notification: left to itself, the palette reports a failure in a modal box, in programmers' terms. */
  function explain({ message }: Error): void {
    if (server.phase === "missing") void reportFailure(message, l10n.t("Set Up"), "tenkyo.install");
    else void window.showErrorMessage(withoutLinks(message));
  }

  context.subscriptions.push(
    log,
    sideBySide,
    ...drafts.subscriptions,
    ...showStatus(server, drafts),
    ...showOverview(server, drafts),
    ...Object.entries(handlers).map(([name, handler]) =>
      commands.registerCommand(`tenkyo.${name}`, async (argument: never) => {
        try {
          await handler(argument);
        } catch (error) {
          explain(error as Error);
        }
      }),
    ),
    server.onStatus(({ state }) => {
      if (state === "noLibrary") void offerLibrary(context.globalState);
    }),
    workspace.onDidChangeConfiguration((change) => {
      if (["tenkyo.server.path", "tenkyo.meaning"].some((name) => change.affectsConfiguration(name)))
        void server.restart();
    }),
  );
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
