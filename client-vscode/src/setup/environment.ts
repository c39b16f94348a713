/**
 * The extension's own Python environments.
 *
 * Each try builds in a new folder, and writes its stamp last. So an interrupted try is never used, two windows
 * can set up at once, and nothing has to replace a file that Windows has locked.
 */
import { existsSync, mkdirSync, readFileSync, readdirSync, utimesSync } from "node:fs";
import { mkdir, mkdtemp, readFile, readdir, rm, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { EXE, PYPI, fetchUv, run } from "./uv";

const PREFIX = "env-";
const STAMP = "stamp";
const PROGRAMS = process.platform === "win32" ? "Scripts" : "bin";
/** Long enough that no other window is still running, or still building, an environment that is removed. */
const UNUSED_MS = 7 * 24 * 60 * 60 * 1000;
/** Every dependency has wheels for these. Windows on Arm needs the x64 build. */
const PLATFORM = process.platform === "win32" ? "-windows-x86_64-none" : "";
const OWN_PYTHON = `cpython-3.13${PLATFORM}`;
const ANY_PYTHON = `cpython->=3.11.5,<3.15${PLATFORM}`;
/** On Linux, PyPI's PyTorch is a CUDA build of several gigabytes, so the extra leaves it out. */
const CPU_TORCH = process.platform === "linux" ? ["torch>=2.13,<3", "--torch-backend", "cpu"] : [];

export interface Folders {
  /** What the .vsix carries: the wheel, the lock files, and the stamp that identifies them. */
  bundled: string;
  storage: string;
}

export type Stage = "installer" | "python" | "packages" | "meaning" | "trial";

export interface InstallOptions {
  index: string;
  /** Added to uv's environment, for a proxy. */
  env: NodeJS.ProcessEnv;
  /** Whether to add the libraries that run the optional models. */
  meaning?: boolean;
  signal: AbortSignal;
  onStage: (stage: Stage) => void;
  log: (text: string) => void;
}

export function readStamp(folder: string): string {
  return readFileSync(path.join(folder, STAMP), "utf8");
}

/** The server that was installed from exactly what this .vsix carries. Clears out disused environments. */
export function findInstalled({ bundled, storage }: Folders): string | undefined {
  mkdirSync(storage, { recursive: true });
  const wanted = readStamp(bundled);
  let found: string | undefined;
  for (const folder of environments(storage)) {
    // The interpreter is a link to the machine's Python, which may have been removed since.
    const parts = [path.join(folder, STAMP), program(folder, "tenkyo"), program(folder, "python")];
    if (parts.every(existsSync) && readStamp(folder) === wanted) {
      found = program(folder, "tenkyo");
      utimesSync(folder, new Date(), new Date());
    } else {
      void removeIfDisused(folder);
    }
  }
  return found;
}

/** Builds an environment that `findInstalled` will find, or leaves none. */
export async function install(folders: Folders, options: InstallOptions): Promise<void> {
  await mkdir(folders.storage, { recursive: true });
  const folder = await mkdtemp(path.join(folders.storage, PREFIX));
  try {
    await build(folder, folders, options);
    // Setting up again is how a writer repairs a damaged environment, so the new one must win.
    for (const other of environments(folders.storage)) await remove(path.join(other, STAMP));
    await writeFile(path.join(folder, STAMP), readStamp(folders.bundled));
  } catch (error) {
    await remove(folder);
    throw error;
  }
}

/** The process's variables without Python's, which could mix in other packages or turn off the bytecode. */
export function isolatedEnv(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^PYTHON/i.test(name)));
}

async function build(folder: string, { bundled, storage }: Folders, options: InstallOptions): Promise<void> {
  const { signal, log, onStage } = options;
  const index = options.index || PYPI;
  const env = {
    ...isolatedEnv(),
    ...options.env,
    NO_COLOR: "1",
    // Downloads outlive a failed try, so the next one resumes.
    UV_CACHE_DIR: path.join(storage, "cache"),
    UV_DEFAULT_INDEX: index,
    UV_NO_CONFIG: "1",
    UV_PYTHON_INSTALL_DIR: path.join(storage, "python"),
    UV_SYSTEM_CERTS: "1",
    VIRTUAL_ENV: path.join(folder, "venv"),
  };
  // Files are named from here because uv splits some of its path arguments at spaces.
  const settings = { cwd: bundled, env, signal, log };

  onStage("installer");
  const lock = await readFile(path.join(bundled, "installer.lock"), "utf8");
  const uvPath = await fetchUv(folder, { lock, index, signal });
  const uv = (...args: string[]) => run(uvPath, args, settings);

  onStage("python");
  // A Python of our own can't be upgraded away. The machine's will do where that download is blocked.
  const venv = ["venv", env.VIRTUAL_ENV, "--no-project", "--allow-existing", "--python"];
  await uv(...venv, OWN_PYTHON, "--managed-python").catch((error: unknown) =>
    uv(...venv, ANY_PYTHON, "--no-python-downloads").catch(() => Promise.reject(error as Error)),
  );

  onStage("packages");
  const pip = ["pip", "install", "--python", program(folder, "python"), "--compile-bytecode"];
  const wheels = (await readdir(bundled)).filter((name) => name.endsWith(".whl"));
  await uv(...pip, "--require-hashes", "-r", "requirements.lock", "--build-constraints", "installer.lock");
  await uv(...pip, "--no-deps", "--no-index", ...wheels);
  if (options.meaning) {
    onStage("meaning");
    await uv(...pip, ...wheels.map((wheel) => `./${wheel}[meaning]`), ...CPU_TORCH);
  }

  onStage("trial");
  // This also compiles the standard library's modules, which uv's Python comes without.
  await run(program(folder, "python"), ["-I", "-c", "import fugashi, tenkyo.lsp.server"], settings);
  await uv("cache", "clean").catch(() => log("The download cache could not be cleared."));
  await remove(uvPath);
  signal.throwIfAborted();
}

function environments(storage: string): string[] {
  return readdirSync(storage)
    .filter((name) => name.startsWith(PREFIX))
    .map((name) => path.join(storage, name));
}

function program(folder: string, name: string): string {
  return path.join(folder, "venv", PROGRAMS, name + EXE);
}

async function removeIfDisused(folder: string): Promise<void> {
  const status = await stat(folder).catch(() => undefined);
  if (status && Date.now() - status.mtimeMs > UNUSED_MS) await remove(folder);
}

/** What a virus scanner or another window holds open is left for a later start. */
async function remove(target: string): Promise<void> {
  await rm(target, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
}
