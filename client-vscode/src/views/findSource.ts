/** The picker of passages that support a sentence. Enter cites one. */
import { type QuickPickItem, ThemeIcon, l10n, window, workspace } from "vscode";
import { reveal } from "../navigation";
import { withoutLinks } from "../notices";
import type { Candidate, Place } from "../protocol";
import type { Server } from "../server";

export async function findSource(server: Server, place: Place): Promise<void> {
  const client = await server.connection();
  const draft = workspace.textDocuments.find(({ uri }) => uri.toString() === place.uri);
  const version = draft?.version;
  const found = await server.request("tenkyo/findSource", place);
  if (!found?.candidates.length) {
    void window.showInformationMessage(
      withoutLinks(found?.message ?? l10n.t("This draft has not been checked.")),
    );
    return;
  }
  const chosen = await pick(found.claim, found.candidates);
  if (!chosen) return;
  // The picker stays open while the writer reads a source, and the edit's positions are those of the old text.
  const edit = await client.protocol2CodeConverter.asWorkspaceEdit(chosen.edit);
  if (draft?.version !== version || !(await workspace.applyEdit(edit, { isRefactoring: true }))) {
    throw new Error(l10n.t("The draft has changed, so nothing was cited. Try again."));
  }
}

function pick(claim: string, candidates: Candidate[]): Promise<Candidate | undefined> {
  const picker = window.createQuickPick<QuickPickItem & { candidate: Candidate }>();
  const buttons = [{ iconPath: new ThemeIcon("go-to-file"), tooltip: l10n.t("Open the source") }];
  picker.title = claim;
  picker.placeholder = l10n.t("Press Enter to cite a source");
  picker.matchOnDescription = picker.matchOnDetail = true;
  picker.items = candidates.map((candidate) => ({
    label: withoutIcons(candidate.label),
    description: withoutIcons(candidate.description),
    detail: withoutIcons(candidate.passage),
    buttons,
    candidate,
  }));
  picker.onDidTriggerItemButton(({ item }) => reveal(item.candidate.location, { preserveFocus: true }));
  picker.show();
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      resolve(picker.selectedItems[0]?.candidate);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
  });
}

/** A picker draws `$(x)` as an icon, and a formula may read like one. */
function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}
