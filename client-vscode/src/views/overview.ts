/** The side view: the server's tree of sources, citations and the library, for the current draft. */
import path from "node:path";
import {
  type Disposable,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  type TreeItem,
  TreeItemCollapsibleState,
  l10n,
  window,
} from "vscode";
import type { Drafts } from "../drafts";
import type { Node } from "../protocol";
import type { Server } from "../server";

const KIND_ICONS: Record<Node["kind"], string | undefined> = {
  section: undefined,
  source: "book",
  passage: "quote",
  verdict: "question",
  citation: "mention",
  folder: "library",
  problem: "circle-slash",
  note: "info",
};
const TONE_ICONS = { warning: "warning", ok: "pass", neutral: undefined };
const TONE_COLOURS = {
  warning: "problemsWarningIcon.foreground",
  ok: "testing.iconPassed",
  neutral: undefined,
};

export function showOverview(server: Server, drafts: Drafts): Disposable[] {
  const changed = new EventEmitter<void>();
  let nodes: Node[] = [];
  let latest = 0;
  const view = window.createTreeView<Node>("tenkyo.overview", {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (node) => node?.children ?? nodes,
      getTreeItem: treeItem,
    },
  });

  // Asked for here, and not in `getChildren`, which would flash a progress bar at each keystroke.
  async function refresh(): Promise<void> {
    const turn = ++latest;
    const draft = drafts.current;
    const status = draft && drafts.status(draft);
    view.title = draft ? path.basename(draft.fileName) : "Tenkyo";
    view.badge = { value: status?.findings ?? 0, tooltip: status?.text ?? "" };
    if (!view.visible) return;
    const answer =
      draft && (await server.request("tenkyo/overview", { uri: draft.uri.toString() }).catch(() => null));
    if (turn !== latest) return;
    const fresh = answer?.nodes ?? [];
    view.message = status && fresh.length === 0 ? status.detail || status.text : undefined;
    if (JSON.stringify(fresh) === JSON.stringify(nodes)) return;
    nodes = fresh;
    changed.fire();
  }

  return [view, changed, drafts.onChange(refresh), view.onDidChangeVisibility(refresh)];
}

function treeItem(node: Node): TreeItem {
  const { id, kind, tone, label, description, tooltip, location } = node;
  const icon = (kind === "verdict" ? TONE_ICONS[tone] : undefined) ?? KIND_ICONS[kind];
  const colour = TONE_COLOURS[tone];
  const folding = node.expanded ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.Collapsed;
  return {
    id,
    label,
    description,
    tooltip: tooltip || undefined,
    contextValue: kind,
    iconPath: icon && new ThemeIcon(icon, colour ? new ThemeColor(colour) : undefined),
    collapsibleState: node.children.length > 0 ? folding : TreeItemCollapsibleState.None,
    command: location
      ? { command: "tenkyo.reveal", title: l10n.t("Show"), arguments: [location] }
      : undefined,
  };
}
