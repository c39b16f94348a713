/** The server's life: finding it, setting it up, starting it, and starting it again when it dies. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { EventEmitter, type LogOutputChannel, type Memento, commands, l10n, workspace } from "vscode";
import { ExecuteCommandRequest } from "vscode-languageclient/node";
import { Client } from "./client";
import { meaningSettings } from "./meaning";
import { reportFailure } from "./notices";
import type { Commands, Outcome, Place, Requests, Status } from "./protocol";
import { offerSetUp, setUp } from "./setup/dialogue";
import { type Folders, findInstalled, readStamp } from "./setup/environment";
import { BadSetting, locate } from "./setup/locate";

export type Phase = "missing" | "installing" | "starting" | "running" | "stopped";

/** A server that dies this often, this quickly, will die again: stop and say so. */
const MAX_CRASHES = 3;
const CRASH_WINDOW_MS = 3 * 60 * 1000;

export class Server {
  phase: Phase = "starting";
  private client?: Client;
  private crashes: number[] = [];
  /** Starts run one at a time. */
  private queue = Promise.resolve();
  private readonly phaseChanged = new EventEmitter<Phase>();
  private readonly statusChanged = new EventEmitter<Status>();
  readonly onPhase = this.phaseChanged.event;
  readonly onStatus = this.statusChanged.event;

  constructor(
    private readonly folders: Folders,
    private readonly memory: Memento,
    private readonly log: LogOutputChannel,
  ) {}

  restart(): Promise<void> {
    return this.enqueue(() => this.start());
  }

  /** Says whether it did. */
  async install(meaning = meaningSettings().enabled): Promise<boolean> {
    if (this.phase === "installing") return false;
    let installed = false;
    const repairing = this.phase !== "missing";
    await this.enqueue(async () => {
      await this.stop();
      this.enter("installing");
      // Another window may have set up since this one looked.
      if (repairing || !findInstalled(this.folders)) installed = await setUp(this.folders, this.log, meaning);
      await this.start();
    }, "installing");
    return installed;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch(() => undefined);
  }

  /** The answer, or null when there is none or no server to ask. */
  async request<M extends keyof Requests>(method: M, place: Place): Promise<Requests[M] | null> {
    if (!this.client?.isRunning()) return null;
    return this.client.sendRequest<Requests[M] | null>(method, place);
  }

  async execute<C extends keyof Commands>(command: C, argument: Commands[C]): Promise<Outcome> {
    const client = await this.connection();
    return (await client.sendRequest(ExecuteCommandRequest.type, {
      command,
      arguments: [argument],
    })) as Outcome;
  }

  /** Waits for a start that is under way. Fails with a message for the writer. */
  async connection(): Promise<Client> {
    await this.queue;
    if (this.client) return this.client;
    throw new Error(
      this.phase === "missing"
        ? l10n.t("Tenkyo is not set up yet.")
        : l10n.t("Tenkyo has stopped, so nothing is being checked."),
    );
  }

  private enqueue(task: () => Promise<void>, phase: Phase = "starting"): Promise<void> {
    if (this.phase !== "installing") this.enter(phase);
    return (this.queue = this.queue.then(task).catch((error: unknown) => this.fail(error as Error)));
  }

  /** Nothing before the spawn waits on I/O: as a window opens, each wait gives way to other extensions. */
  private async start(): Promise<void> {
    await this.stop();
    mkdirSync(this.folders.storage, { recursive: true });
    const program = locate(workspace.getConfiguration("tenkyo").get("server.path", ""), this.folders);
    if (!program) return this.missing();
    const child = spawn(program.command, ["serve", "--stdio"], {
      // Not in the workspace: Windows looks for libraries in a program's folder of work, and locks that folder.
      cwd: this.folders.storage,
      env: { ...program.env, ...meaningSettings().env },
      windowsHide: true,
    });
    this.log.info(`Starting ${program.command}`);
    child.on("exit", (status, signal) =>
      this.log.info(`The server ended: ${signal ?? `status ${String(status)}`}`),
    );
    this.enter("starting");
    await once(child, "spawn");
    const client: Client = new Client(child, this.log, () => this.closed(client));
    client.onNotification("tenkyo/status", (status: Status) => this.statusChanged.fire(status));
    await client.start().catch((error: unknown) => {
      child.kill();
      throw error;
    });
    this.client = client;
    this.enter("running");
  }

  /** Offers once for each version. After that the status bar and the side view are reminder enough. */
  private async missing(): Promise<void> {
    this.enter("missing");
    const stamp = readStamp(this.folders.bundled);
    const offered = this.memory.get<string>("offered");
    if (offered === stamp) return;
    await this.memory.update("offered", stamp);
    void offerSetUp(offered !== undefined && this.memory.get("hasRun", false)).then(async (accepted) => {
      // The offer waits among the notifications, and the writer may have set up another way since.
      if (accepted && this.phase === "missing") await this.install();
    });
  }

  private closed(client: Client): void {
    if (client !== this.client) return;
    const now = Date.now();
    this.crashes = [...this.crashes.filter((time) => now - time < CRASH_WINDOW_MS), now];
    if (this.crashes.length < MAX_CRASHES) void this.restart();
    else this.fail(new Error("The server keeps stopping."));
  }

  private fail(error: Error): void {
    this.client = undefined;
    this.crashes = [];
    this.enter("stopped");
    if (error instanceof BadSetting) {
      const message = l10n.t(
        "The setting tenkyo.server.path is not the full path of a program: {0}",
        error.message,
      );
      void reportFailure(
        message,
        l10n.t("Open Settings"),
        "workbench.action.openSettings",
        "tenkyo.server.path",
      );
    } else {
      this.log.error(error);
      void reportFailure(
        l10n.t("Tenkyo has stopped, so nothing is being checked."),
        l10n.t("Restart"),
        "tenkyo.restart",
      );
    }
  }

  private enter(phase: Phase): void {
    this.phase = phase;
    if (phase === "running") void this.memory.update("hasRun", true);
    void commands.executeCommand("setContext", "tenkyo.server", phase);
    this.phaseChanged.fire(phase);
  }
}
