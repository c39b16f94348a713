/** Makes tenkyo.vsix: the bundled extension, the server's wheel, its locked dependencies and the example. */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { type Metafile, build } from "esbuild";
import { version } from "../package.json";
import { onPath } from "../src/setup/locate";
import { EXE, PYPI, fetchUv } from "../src/setup/uv";
import { CLIENT, ROOT, TOOLS, VSIX } from "./places";

const BUNDLED = path.join(CLIENT, "bundled");

async function findUv(): Promise<string> {
  const own = path.join(TOOLS, `uv${EXE}`);
  const lock = readFileSync("installer.lock", "utf8");
  return onPath("uv") ?? (existsSync(own) ? own : fetchUv(TOOLS, { lock, index: PYPI }));
}

async function bundleServer(): Promise<void> {
  const uv = await findUv();
  execFileSync(uv, ["build", "--quiet", "--wheel", "--no-create-gitignore", "-o", BUNDLED, ROOT], {
    stdio: "inherit",
  });
  cpSync(path.join(ROOT, "requirements.lock"), path.join(BUNDLED, "requirements.lock"));
  cpSync("installer.lock", path.join(BUNDLED, "installer.lock"));
  // By content too, so that a rebuilt server replaces an installed one of the same version.
  const hash = createHash("sha256");
  for (const name of readdirSync(BUNDLED).sort()) hash.update(readFileSync(path.join(BUNDLED, name)));
  writeFileSync(path.join(BUNDLED, "stamp"), `${version}+${hash.digest("hex").slice(0, 12)}`);
  cpSync(path.join(ROOT, "examples"), path.join(BUNDLED, "examples"), { recursive: true });
}

async function bundleClient(): Promise<void> {
  const common = { bundle: true, minify: true, outdir: "dist", target: "es2022" };
  await build({ ...common, entryPoints: ["src/webview/page.ts"] });
  const { metafile } = await build({
    ...common,
    entryPoints: ["src/extension.ts"],
    platform: "node",
    external: ["vscode"],
    metafile: true,
  });
  writeFileSync("dist/NOTICES.txt", notices(metafile));
}

/** The licences of the packages that went into the bundle. */
function notices({ inputs }: Metafile): string {
  const folders = Object.keys(inputs).flatMap(
    (file) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [],
  );
  return [...new Set(folders)]
    .flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => /^licen[cs]e/i.test(name))
        .map((name) => `== ${path.basename(folder)} ==\n\n${readFileSync(path.join(folder, name), "utf8")}`),
    )
    .join("\n\n");
}

async function main(): Promise<void> {
  process.chdir(CLIENT);
  for (const folder of [BUNDLED, "dist"]) rmSync(folder, { recursive: true, force: true });
  await bundleServer();
  await bundleClient();
  await createVSIX({
    packagePath: VSIX,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
}

void main();
