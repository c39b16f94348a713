/** Going to a passage or a file. */
import { spawn } from "node:child_process";
import path from "node:path";
import {
  Range,
  type TextDocumentShowOptions,
  TabInputText,
  Uri,
  ViewColumn,
  commands,
  env,
  window,
} from "vscode";
import type * as lsp from "vscode-languageclient";

export function toRange({ start, end }: lsp.Range): Range {
  return new Range(start.line, start.character, end.line, end.character);
}

/** Shows a file where it is open already, or else in the second column, so that a source does not hide the draft. */
export async function reveal(
  { uri, range }: { uri: string; range?: lsp.Range },
  options: TextDocumentShowOptions = {},
): Promise<void> {
  const target = Uri.parse(uri);
  const { all, activeTabGroup } = window.tabGroups;
  const holder = [activeTabGroup, ...all].find(({ tabs }) =>
    tabs.some(({ input }) => input instanceof TabInputText && input.uri.toString() === target.toString()),
  );
  const viewColumn = holder?.viewColumn ?? ViewColumn.Two;
  await openInside(target, { viewColumn, selection: range ? toRange(range) : undefined, ...options });
}

/** Not `showTextDocument`, which keeps a file and its marks alive for minutes after its tab is closed. */
export async function openInside(uri: Uri, options: TextDocumentShowOptions = {}): Promise<void> {
  await commands.executeCommand("vscode.open", uri, options);
}

/** Opens a report or a PDF in the program that the system has for it. */
export async function openOutside(uri: Uri): Promise<void> {
  if (process.platform === "win32" && uri.scheme === "file" && !env.remoteName) {
    // On Windows, `openExternal` fails for a path with Japanese in it. Explorer splits an unquoted path at commas.
    const explorer = path.join(process.env.SystemRoot ?? "C:\\Windows", "explorer.exe");
    spawn(explorer, [`"${uri.fsPath}"`], {
      windowsVerbatimArguments: true,
      detached: true,
      stdio: "ignore",
    }).unref();
  } else {
    await env.openExternal(uri);
  }
}
