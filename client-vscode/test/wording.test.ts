import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import japanese from "../l10n/bundle.l10n.ja.json";
import manifestJapanese from "../package.nls.ja.json";
import manifestEnglish from "../package.nls.json";
import { CLIENT } from "../scripts/places";

const read = (...parts: string[]) => readFileSync(path.join(CLIENT, ...parts), "utf8");
const captures = (text: string, pattern: RegExp) =>
  [...new Set([...text.matchAll(pattern)].map((match) => match[1]))].sort();

void test("every message has a translation with the same placeholders, and none is left over", () => {
  const files = readdirSync(path.join(CLIENT, "src"), { recursive: true, encoding: "utf8" });
  const code = files.filter((name) => name.endsWith(".ts")).map((name) => read("src", name));
  assert.deepEqual(Object.keys(japanese).sort(), captures(code.join(), /l10n\.t\(\s*"([^"]*)"/g));
  for (const [english, translation] of Object.entries(japanese)) {
    assert.deepEqual(captures(translation, /\{(\d)\}/g), captures(english, /\{(\d)\}/g), english);
  }
});

void test("the manifest's strings and pages exist in both languages", () => {
  for (const strings of [manifestEnglish, manifestJapanese]) {
    assert.deepEqual(Object.keys(strings).sort(), captures(read("package.json"), /"%([^%]+)%"/g));
    for (const page of Object.values(strings).filter((text) => text.startsWith("media/"))) {
      assert.ok(existsSync(path.join(CLIENT, page)), page);
    }
  }
});
