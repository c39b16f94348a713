/** What the product says in the language under test, from its own catalogues. */
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import bundle from "../../l10n/bundle.l10n.ja.json";
import manifestJapanese from "../../package.nls.ja.json";
import manifestEnglish from "../../package.nls.json";
import { ROOT } from "../../scripts/places";

function japanese(): Map<string, string> {
  const known = new Map<string, string>(Object.entries(bundle));
  for (const [key, english] of Object.entries(manifestEnglish)) {
    known.set(english, manifestJapanese[key as keyof typeof manifestEnglish]);
  }
  const folder = path.join(ROOT, "server/tenkyo/wording/ja");
  for (const name of readdirSync(folder)) {
    const unwrapped = readFileSync(path.join(folder, name), "utf8").replaceAll('"\n"', "");
    for (const [, english = "", translation = ""] of unwrapped.matchAll(/^msgid "(.+)"\nmsgstr "(.+)"/gm)) {
      if (!known.has(english)) known.set(english, translation);
    }
  }
  return known;
}

/** Gives a pattern for a message from its English template. A placeholder matches anything. */
export function wording(language: string): (english: string) => RegExp {
  const known = language === "ja" ? japanese() : undefined;
  return (english) => {
    const template = known ? known.get(english) : english;
    if (!template) throw new Error(`No Japanese for: ${english}`);
    return new RegExp(template.replace(/[.*+?^$()|[\]\\]/g, "\\$&").replace(/\{\w+\}/g, ".*"));
  };
}
