/** One connection to one server process. */
import type { ChildProcess } from "node:child_process";
import { type LogOutputChannel, MarkdownString, Uri, languages, workspace, type TextDocument } from "vscode";
import {
  CloseAction,
  ErrorAction,
  type InitializeParams,
  LanguageClient,
  Message,
  PublishDiagnosticsNotification,
  type PublishDiagnosticsParams,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import { meaningSettings } from "./meaning";
import { openOutside, reveal } from "./navigation";

const LANGUAGES = ["markdown", "latex", "tex", "plaintext", "typst", "quarto", "rmd"];

/** A server that was told to leave takes less than this to end its workers. */
const GRACE_MS = 2000;

const DRAFTS = [
  ...LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ scheme, language }))),
  // Whichever language another extension gives them.
  { scheme: "file", pattern: "**/*.{tex,typ,qmd,Rmd,rmd}" },
];

export function isDraft(document: TextDocument): boolean {
  return languages.match(DRAFTS, document) > 0;
}

export class Client extends LanguageClient {
  constructor(
    private readonly child: ChildProcess,
    log: LogOutputChannel,
    onClosed: () => void,
  ) {
    const spawned = Date.now();
    let checked = false;
    super("tenkyo", "Tenkyo", () => Promise.resolve(child), {
      documentSelector: DRAFTS,
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: {
        clientCommands: ["tenkyo.sideBySide", "tenkyo.findSource", "tenkyo.addLibrary"],
        meaning: meaningSettings().enabled,
      },
      initializationFailedHandler: () => false,
      markdown: { supportHtml: true, isTrusted: { enabledCommands: ["tenkyo.sideBySide"] } },
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed() {
          // After the library's own clean-up, which unregisters the server's commands.
          setImmediate(onClosed);
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
      connectionOptions: {
        messageStrategy: {
          handleMessage: (message, next) => (isOutdated(message) ? undefined : next(message)),
        },
      },
      middleware: {
        handleDiagnostics(uri, diagnostics, next) {
          if (!checked)
            log.info(`The first check was done ${Date.now() - spawned} ms after the server was started`);
          checked = true;
          // The hover links to the source already. A third mention would push Quick Fix out of its box.
          for (const diagnostic of diagnostics) diagnostic.relatedInformation = undefined;
          next(uri, diagnostics);
        },
        async provideHover(document, position, token, next) {
          const hover = await next(document, position, token);
          for (const part of hover?.contents ?? []) {
            if (part instanceof MarkdownString) part.value = themed(part.value);
          }
          return hover;
        },
        window: {
          async showDocument({ uri, external, selection, takeFocus }) {
            if (external) await openOutside(Uri.parse(uri));
            else await reveal({ uri, range: selection }, { preserveFocus: !takeFocus });
            return { success: true };
          },
        },
      },
    });
  }

  override dispose(): Promise<void> {
    return super.dispose().finally(() => setTimeout(() => this.child.kill("SIGKILL"), GRACE_MS));
  }

  /** The editor renders these tags, though the library's list leaves them out. */
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.general?.markdown?.allowedTags?.push("mark", "ins");
  }

  /** Only to the log: the library's own notifications are in English, and come several to a failure. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** A hover draws `<mark>` black on pure yellow in every theme. The writer's own `<` and `>` arrive escaped. */
function themed(markdown: string): string {
  const highlight = '<span style="background-color:var(--vscode-editor-findMatchHighlightBackground);">';
  return markdown.replaceAll("<mark>", `${highlight}<strong>`).replaceAll("</mark>", "</strong></span>");
}

/** The editor moves marks along with the text. Ranges for an older text would make them jump back. */
function isOutdated(message: Message): boolean {
  if (!Message.isNotification(message) || message.method !== PublishDiagnosticsNotification.method)
    return false;
  const { uri, version } = message.params as PublishDiagnosticsParams;
  const key = Uri.parse(uri).toString();
  const document = workspace.textDocuments.find((document) => document.uri.toString() === key);
  return typeof version === "number" && document !== undefined && version < document.version;
}
