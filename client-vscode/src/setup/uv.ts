/** Getting uv from its makers' wheel, and running it. Needs no shell, archiver or Python. */
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { createInterface } from "node:readline";
import { unzipSync } from "fflate";

export const PYPI = "https://pypi.org/simple";
export const EXE = process.platform === "win32" ? ".exe" : "";

/** uv's wheel for each kind of machine that all the server's dependencies support. */
const WHEELS: Record<string, RegExp> = {
  "darwin-arm64": /macosx.*arm64\.whl$/,
  "darwin-x64": /macosx.*x86_64\.whl$/,
  "linux-arm64": /manylinux.*aarch64\.whl$/,
  "linux-x64": /manylinux.*x86_64\.whl$/,
  // fugashi has no wheel for Windows on Arm, which runs x64 programs.
  "win32-arm64": /win_amd64\.whl$/,
  "win32-x64": /win_amd64\.whl$/,
};

export interface UvSource {
  /** The text of installer.lock. */
  lock: string;
  index: string;
  signal?: AbortSignal;
  machine?: string;
}

/** Downloads the locked uv into `folder`, and gives its path. */
export async function fetchUv(folder: string, source: UvSource): Promise<string> {
  const { lock, index, signal, machine = `${process.platform}-${process.arch}` } = source;
  const tag = WHEELS[machine];
  if (!tag) throw new Error(`No build of the checker exists for ${machine}.`);
  const [, version, hashes] = /^uv==(\S+)((?:\s+\\\s+--hash=\S+)+)/m.exec(lock) ?? [];
  if (!version || !hashes) throw new Error("installer.lock does not pin uv.");

  const page = await download(`${index.replace(/\/+$/, "")}/uv/`, signal);
  const wheel = [...page.body.toString().matchAll(/href="([^"#]+)/g)]
    .map(([, href = ""]) => new URL(href, page.url))
    .find(({ pathname }) => pathname.includes(`/uv-${version}-`) && tag.test(pathname));
  if (!wheel) throw new Error(`${page.url} does not list uv ${version} for ${machine}.`);

  const { body } = await download(wheel.href, signal);
  if (!hashes.includes(createHash("sha256").update(body).digest("hex"))) {
    throw new Error(`${wheel.href} does not have the expected SHA-256 hash, so it was not run.`);
  }
  const [program] = Object.values(
    unzipSync(body, { filter: ({ name }) => /\/scripts\/uv(\.exe)?$/.test(name) }),
  );
  if (!program) throw new Error(`${wheel.href} does not hold uv.`);
  const file = path.join(folder, `uv${EXE}`);
  await mkdir(folder, { recursive: true });
  await writeFile(file, program, { mode: 0o755 });
  return file;
}

/** In the extension host, `fetch` follows the editor's proxy settings and the system's certificates. */
async function download(url: string, signal?: AbortSignal): Promise<{ url: string; body: Buffer }> {
  try {
    const response = await fetch(url, { signal, headers: { accept: "text/html, */*;q=0.1" } });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return { url: response.url || url, body: Buffer.from(await response.arrayBuffer()) };
  } catch (error) {
    throw new Error(`${url}: ${rootCause(error as Error)}`, { cause: error });
  }
}

/** Node says only "fetch failed", and calls a proxy's demand for a password "cancelled". */
function rootCause({ message, cause }: Error): string {
  return (cause instanceof Error && rootCause(cause)) || message;
}

export interface RunOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  log: (text: string) => void;
}

/** Runs a program to its end, so that a cancelled one has let go of its files. Fails with its complaint. */
export function run(program: string, args: string[], { log, ...options }: RunOptions): Promise<void> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, {
      ...options,
      stdio: ["ignore", "ignore", "pipe"],
      windowsHide: true,
    });
    let output = "";
    createInterface(child.stderr).on("line", (line) => {
      output += `${line}\n`;
      log(line);
    });
    child.on("error", (error) => (output += `\nerror: ${error.message}`));
    child.on("close", (status) => {
      if (status === 0) resolve();
      else reject(new Error(complaint(output) || `${program} ended with status ${String(status)}.`));
    });
  });
}

/** uv's error with its causes, or else the last line, which is where Python puts its own. */
function complaint(output: string): string {
  const [text = ""] = /^\s*(error:|×)[^]*/m.exec(output) ?? /.*$/.exec(output.trimEnd()) ?? [];
  return text
    .replace(/^\s*(error:|×)/, "")
    .replace(/\s+/g, " ")
    .trim();
}
