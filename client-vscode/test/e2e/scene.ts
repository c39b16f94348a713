/** What a step is given, and the projects that steps start from. */
import fs from "node:fs";
import path from "node:path";
import { ROOT } from "../../scripts/places";
import type { Session } from "./session";
import type { Texts } from "./texts";
import type { Workbench } from "./workbench";

export interface Scene {
  session: Session;
  bench: Workbench;
  /** An empty folder in the workspace. */
  folder: string;
  texts: Texts;
  says: (english: string) => RegExp;
  /** Takes screenshots, if they were asked for. */
  shoot: (name: string, options?: { contrast: boolean }) => Promise<void>;
}

export type Steps = Record<string, (scene: Scene) => Promise<void>>;

export const EXAMPLES = path.join(ROOT, "examples");
/** Setting up downloads the dependencies and builds the dictionary's package. */
export const INSTALL_MS = 10 * 60 * 1000;

/** Opens a draft that has the example's library and bibliography. */
export async function openDraft({ bench, folder }: Scene, text: string, name = "draft.md"): Promise<string> {
  fs.cpSync(EXAMPLES, folder, {
    recursive: true,
    filter: (file) => !path.basename(file).startsWith("draft"),
  });
  const draft = path.join(folder, name);
  fs.writeFileSync(draft, `${text}\n`);
  await bench.open(draft);
  return draft;
}

export async function openRewrite(scene: Scene, name?: string): Promise<string> {
  const { opening, rewrite, closing } = scene.texts;
  const draft = await openDraft(scene, opening + rewrite + closing, name);
  await scene.bench.marksAre(rewrite);
  return draft;
}

export async function openExample({ bench, folder, texts }: Scene): Promise<void> {
  fs.cpSync(EXAMPLES, folder, { recursive: true });
  await bench.open(path.join(folder, texts.example));
  await bench.statusIs("warning");
}
