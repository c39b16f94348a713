/** Setting up, against a package index of our own that serves a shell script as uv. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { type TestContext, describe, test } from "node:test";
import { strToU8, zipSync } from "fflate";
import { type InstallOptions, findInstalled, install } from "../src/setup/environment";
import { BadSetting, locate } from "../src/setup/locate";
import { fetchUv } from "../src/setup/uv";

const UV = `#!/bin/sh
[ "$1" = pip ] && [ -n "$HANG" ] && echo hanging >&2 && exec sleep 600
[ "$1" = pip ] && [ -n "$FAIL" ] && printf 'Resolved\\nerror: No space\\n  Caused by: disk\\n' >&2 && exit 1
[ -n "$NO_PYTHON" ] && [ "$1" = venv ] && echo "error: $*" >&2 && exit 1
case "$NO_EXTRA$*" in 1*meaning*) echo "error: $*" >&2 && exit 1 ;; esac
mkdir -p "$VIRTUAL_ENV/bin"
for name in python tenkyo; do printf '#!/bin/sh\\n' > "$VIRTUAL_ENV/bin/$name"; chmod +x "$VIRTUAL_ENV/bin/$name"; done
`;
const TAGS = ["macosx_11_0_arm64", "macosx_10_12_x86_64", "manylinux_2_28_aarch64", "manylinux2014_x86_64"];

async function fixture(t: TestContext) {
  const root = fs.mkdtempSync(path.join(tmpdir(), "tenkyo 設定-"));
  const folders = { bundled: path.join(root, "bundled"), storage: path.join(root, "storage") };
  const wheel = zipSync({
    "uv-1.0.data/scripts/uvx": strToU8("other"),
    "uv-1.0.data/scripts/uv": strToU8(UV),
  });
  const lock = `uv==1.0 \\\n    --hash=sha256:${createHash("sha256").update(wheel).digest("hex")}\n`;
  fs.mkdirSync(folders.bundled);
  fs.writeFileSync(path.join(folders.bundled, "installer.lock"), lock);
  fs.writeFileSync(path.join(folders.bundled, "stamp"), "1");
  fs.writeFileSync(path.join(folders.bundled, "tenkyo.whl"), "");

  const links = ["0.9", "1.0"].flatMap((version) =>
    [...TAGS, "win32", "win_arm64", "win_amd64"].map(
      (tag) => `<a href="../../uv-${version}-py3-none-${tag}.whl#x">`,
    ),
  );
  const requests: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    requests.push(url);
    if (url === "/simple/uv/") response.end(links.join(""));
    else if (url.endsWith(".whl")) response.end(wheel);
    else response.writeHead(404).end();
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => {
    server.close();
    fs.rmSync(root, { recursive: true });
  });
  const index = `http://127.0.0.1:${(server.address() as AddressInfo).port}/simple/`;
  const quiet = { onStage: () => undefined, log: () => undefined };
  const setUp = (options: Partial<InstallOptions> = {}) =>
    install(folders, { index, env: {}, signal: new AbortController().signal, ...quiet, ...options });
  return { root, folders, lock, index, requests, setUp };
}

void describe("fetching uv", () => {
  void test("takes the locked version's x64 wheel on Windows on Arm", async (t) => {
    const { root, lock, index, requests } = await fixture(t);
    const file = await fetchUv(root, { lock, index, machine: "win32-arm64" });
    assert.equal(requests.at(-1), "/uv-1.0-py3-none-win_amd64.whl");
    assert.equal(fs.readFileSync(file, "utf8"), UV);
  });

  void test("writes nothing when the hash differs", async (t) => {
    const { root, index } = await fixture(t);
    await assert.rejects(
      fetchUv(root, { lock: `uv==1.0 \\\n --hash=sha256:${"0".repeat(64)}`, index }),
      /SHA-256/,
    );
    assert.deepEqual(fs.readdirSync(root), ["bundled"]);
  });

  void test("names the address that failed, and a machine that has no build", async (t) => {
    const { root, lock, index } = await fixture(t);
    await assert.rejects(fetchUv(root, { lock, index: `${index}typo` }), /typo\/uv\/: HTTP 404/);
    await assert.rejects(fetchUv(root, { lock, index, machine: "linux-arm" }), /linux-arm/);
  });
});

void describe(
  "installing",
  { skip: process.platform === "win32" && "the stand-in for uv needs a shell" },
  () => {
    void test("a failed try says why and leaves nothing, and the next works", async (t) => {
      const { folders, setUp } = await fixture(t);
      await assert.rejects(setUp({ env: { FAIL: "1" } }), { message: "No space Caused by: disk" });
      assert.deepEqual(fs.readdirSync(folders.storage), []);
      await setUp();
      assert.ok(findInstalled(folders));
    });

    void test("PyTorch is the CPU's build, and a failure to add it keeps the environment that worked", async (t) => {
      const { folders, setUp } = await fixture(t);
      await setUp();
      const before = findInstalled(folders);
      const stages: string[] = [];
      await assert.rejects(
        setUp({ meaning: true, env: { NO_EXTRA: "1" }, onStage: (stage) => stages.push(stage) }),
        process.platform === "linux" ? /\[meaning\].*--torch-backend cpu/ : /\[meaning\]/,
      );
      assert.equal(stages.at(-1), "meaning");
      assert.equal(findInstalled(folders), before);
    });

    void test("with no Python at all, the failed download is what is reported", async (t) => {
      const { setUp } = await fixture(t);
      await assert.rejects(setUp({ env: { NO_PYTHON: "1" } }), /--managed-python/);
    });

    void test("cancelling ends uv, and keeps the environment that worked", async (t) => {
      const { folders, setUp } = await fixture(t);
      await setUp();
      const before = findInstalled(folders);
      const abort = new AbortController();
      await assert.rejects(setUp({ env: { HANG: "1" }, signal: abort.signal, log: () => abort.abort() }));
      assert.equal(findInstalled(folders), before);
      assert.equal(fs.readdirSync(folders.storage).length, 1);
    });

    void test("setting up again replaces the environment", async (t) => {
      const { folders, setUp } = await fixture(t);
      await setUp();
      const before = findInstalled(folders);
      await setUp();
      assert.ok(![before, undefined].includes(findInstalled(folders)));
    });

    void test("another version's environment is not used, nor an interrupted one", async (t) => {
      const { folders, setUp } = await fixture(t);
      await setUp();
      fs.writeFileSync(path.join(folders.bundled, "stamp"), "2");
      assert.equal(findInstalled(folders), undefined);
      await setUp();
      fs.rmSync(path.resolve(findInstalled(folders) ?? assert.fail(), "../../../stamp"));
      assert.equal(findInstalled(folders), undefined);
    });

    void test("the setting comes first, then our environment, then PATH, and never a relative path", async (t) => {
      const { root, folders, setUp } = await fixture(t);
      const [cwd, searchPath] = [process.cwd(), process.env.PATH];
      t.after(() => {
        process.chdir(cwd);
        process.env.PATH = searchPath;
      });
      const theirs = path.join(root, "tenkyo");
      fs.writeFileSync(theirs, "");
      process.chdir(root);
      process.env.PATH = ":.";
      assert.equal(locate("", folders), undefined);
      assert.throws(() => locate("./tenkyo", folders), BadSetting);
      process.env.PATH = `${root}:${searchPath ?? ""}`;
      assert.equal(locate("", folders)?.command, theirs);
      await setUp();
      assert.equal(locate("", folders)?.command, findInstalled(folders));
      assert.equal(locate(`"${theirs}"`, folders)?.command, theirs);
    });
  },
);
