/** The programs that the workbench test needs, installed when they are missing. */
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { TOOLS } from "../../scripts/places";
import { onPath } from "../../src/setup/locate";

/** Pinned, because the test's selectors are the workbench's internals. */
const CODE_SERVER = "4.114.0";

export interface Tools {
  node: string;
  codeServer: string;
  chromium: string;
}

export function installTools(): Tools {
  const findChromium = () => process.env.CHROMIUM ?? onPath("chromium");
  const hasFonts = onPath("fc-list") && execFileSync("fc-list", [":lang=ja"]).length > 0;
  const lacking = Object.entries({
    chromium: findChromium(),
    "fonts-noto-cjk": hasFonts,
    procps: onPath("pgrep"),
  })
    .filter(([, present]) => !present)
    .map(([name]) => name);
  if (lacking.length > 0) {
    const apt = process.getuid?.() === 0 ? ["apt-get"] : ["sudo", "apt-get"];
    install(lacking.join(", "), [...apt, "update"]);
    install(lacking.join(", "), [...apt, "install", "-y", "--no-install-recommends", ...lacking]);
  }

  const prefix = path.join(TOOLS, "cs");
  const codeServer = path.join(prefix, "share/code-server/out/node/entry.js");
  if (!existsSync(codeServer)) {
    const conda = ["micromamba", "mamba", "conda"].find(onPath) ?? "micromamba";
    install("code-server", [
      conda,
      "create",
      "-qy",
      "-p",
      prefix,
      "-c",
      "conda-forge",
      `code-server=${CODE_SERVER}`,
    ]);
  }
  return { node: path.join(prefix, "bin/node"), codeServer, chromium: findChromium() ?? "chromium" };
}

function install(what: string, [program = "", ...args]: string[]): void {
  if (!onPath(program))
    throw new Error(`The test needs ${what}, and there is no ${program} to install it with.`);
  execFileSync(program, args, { stdio: "inherit" });
}
