/** Which draft the views are about, and what the server last said of each. */
import { type Disposable, EventEmitter, type TextDocument, Uri, commands, window, workspace } from "vscode";
import { isDraft } from "./client";
import type { Status } from "./protocol";
import type { Server } from "./server";

export class Drafts {
  /** The draft last worked on. It stays while the writer reads a source or the side-by-side view. */
  current?: TextDocument;
  readonly subscriptions: Disposable[];
  private readonly statuses = new Map<string, Status>();
  private readonly changed = new EventEmitter<void>();
  readonly onChange = this.changed.event;

  constructor(server: Server) {
    this.subscriptions = [
      server.onStatus((status) => {
        this.statuses.set(Uri.parse(status.uri).toString(), status);
        this.update();
      }),
      server.onPhase((phase) => {
        if (phase !== "running") this.statuses.clear();
        this.update();
      }),
      window.onDidChangeActiveTextEditor(() => this.update()),
      window.onDidChangeVisibleTextEditors(() => this.update()),
      workspace.onDidCloseTextDocument((document) => {
        this.statuses.delete(document.uri.toString());
        if (document === this.current) this.current = undefined;
        this.update();
      }),
    ];
  }

  status(document: TextDocument): Status | undefined {
    return this.statuses.get(document.uri.toString());
  }

  /** The document that the status bar speaks for: the one being edited, else the draft beside another view. */
  get inView(): TextDocument | undefined {
    const active = window.activeTextEditor?.document;
    if (active && active.uri.scheme !== "output") return isDraft(active) ? active : undefined;
    return window.visibleTextEditors.find(({ document }) => document === this.current)?.document;
  }

  private update(): void {
    const active = window.activeTextEditor?.document;
    const status = active && this.status(active);
    const inDraft = status !== undefined && status.state !== "source";
    if (inDraft) this.current = active;
    void commands.executeCommand("setContext", "tenkyo.inDraft", inDraft);
    void commands.executeCommand("setContext", "tenkyo.hasDraft", this.current !== undefined);
    this.changed.fire();
  }
}
