/** Which program to run as the server. */
import { statSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { type Folders, findInstalled, isolatedEnv } from "./environment";
import { EXE } from "./uv";

export interface Program {
  command: string;
  env: NodeJS.ProcessEnv;
}

export class BadSetting extends Error {}

/**
 * The path in the setting, else the extension's own environment, else `tenkyo` on PATH.
 * Relative paths never count: they would let the open folder supply the program.
 */
export function locate(setting: string, folders: Folders): Program | undefined {
  if (setting.trim()) {
    // Windows Explorer's "Copy as path" adds the quotation marks.
    const named = setting
      .trim()
      .replace(/^"(.*)"$/, "$1")
      .replace(/^~(?=[/\\])/, homedir);
    const command = [named, named + EXE].find(isProgram);
    if (!command) throw new BadSetting(setting);
    return { command, env: process.env };
  }
  const own = findInstalled(folders);
  if (own) return { command: own, env: isolatedEnv() };
  const command = onPath("tenkyo");
  return command ? { command, env: process.env } : undefined;
}

export function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return folders.map((folder) => path.join(folder, name + EXE)).find(isProgram);
}

function isProgram(file: string): boolean {
  try {
    return path.isAbsolute(file) && statSync(file).isFile();
  } catch {
    return false;
  }
}
