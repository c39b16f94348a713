/** What a writer does and sees in the workbench. Every selector of the workbench's own is here. */
import assert from "node:assert/strict";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { FrameLocator, Locator, Page } from "playwright-core";
import { PATIENCE_MS } from "./session";

const POLL_MS = 100;
/** How long a gesture gets to show its effect before it is made again. */
const GESTURE_MS = 10_000;
const EDITOR = ".editor-group-container.active .monaco-editor";

/** Repeats until nothing is thrown. */
export async function eventually<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(POLL_MS);
    }
  }
}

/** The editor wraps lines and draws spaces its own way. */
export function squeezed(text: string): string {
  return text.replace(/\s/g, "");
}

export class Workbench {
  constructor(readonly page: Page) {}

  get status(): Locator {
    return this.page.locator('[id="tenkyo.tenkyo.status"]');
  }

  get sideBySide(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  get picker(): Locator {
    return this.page.locator(".quick-input-widget");
  }

  get choices(): Locator {
    return this.picker.locator(".monaco-list-row");
  }

  get activeTab(): Locator {
    return this.page.locator(".editor-group-container.active .tab.active");
  }

  toast(text: RegExp | string): Locator {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  menuEntry(title: RegExp | string): Locator {
    return this.page.locator(".action-widget .monaco-list-row.action", { hasText: title }).first();
  }

  treeRow(text: RegExp | string): Locator {
    return this.page.locator(".sidebar .customview-tree .monaco-list-row", { hasText: text });
  }

  get dialogue(): Locator {
    return this.page.locator(".monaco-dialog-box");
  }

  /** Answers the question that a folder gets when it is first opened. */
  async trust(trusted: boolean): Promise<void> {
    await this.dialogue.getByRole("button", { name: trusted ? /^Yes/ : /^No/ }).click();
    await this.page.locator(".explorer-folders-view").waitFor();
  }

  /** Loads the window afresh, with that folder. */
  async openFolder(folder: string): Promise<void> {
    await this.page.goto(new URL(`?folder=${encodeURIComponent(folder)}`, this.page.url()).href);
    await this.page.locator(".statusbar-item").first().waitFor();
  }

  /** Each state of the status bar item has an icon of its own. */
  async statusIs(icon: string): Promise<void> {
    await this.status.locator(`.codicon-${icon}`).waitFor();
  }

  async command(name: RegExp | string): Promise<void> {
    const words = typeof name === "string" ? name : `Tenkyo: ${name.source}`;
    await this.choose(`>${words}`, words);
  }

  async open(file: string): Promise<void> {
    await this.choose(file, path.basename(file));
    await this.activeTab.filter({ hasText: path.basename(file) }).waitFor();
    await this.page.locator(`${EDITOR} .view-line`).first().waitFor();
  }

  /** Answers a dialogue that asks for a file or a folder. */
  async answer(title: RegExp, file: string): Promise<void> {
    const asking = this.picker.locator(".quick-input-title:visible", { hasText: title });
    const input = this.picker.locator(".quick-input-box input");
    await asking.waitFor();
    // The dialogue rewrites its text each time it has listed a folder.
    await eventually(async () => {
      if (!(await asking.isVisible())) return;
      await this.picker.locator(".monaco-progress-container.active").waitFor({ state: "detached" });
      if ((await input.inputValue({ timeout: GESTURE_MS })) !== file) {
        await input.fill(file, { timeout: GESTURE_MS });
        assert.fail(`The dialogue does not keep ${file}`);
      }
      await this.picker.getByRole("button", { name: "OK" }).click({ timeout: GESTURE_MS });
      await asking.waitFor({ state: "hidden", timeout: GESTURE_MS });
    });
  }

  async text(): Promise<string> {
    return (await this.characters()).map(({ character }) => character).join("");
  }

  /** Waits until the wavy lines in view lie under these passages, and under nothing else. */
  async marksAre(...passages: string[]): Promise<void> {
    await eventually(async () => assert.equal(await this.marked(), squeezed(passages.join(""))));
  }

  async marked(): Promise<string> {
    return (await this.characters()).flatMap(({ character, marked }) => (marked ? character : [])).join("");
  }

  async click(words: string): Promise<void> {
    const { x, y } = await this.find(words);
    await this.page.mouse.click(x, y);
  }

  /** Points at the words until the hover says that. */
  async hover(words: string, says: RegExp | string): Promise<Locator> {
    const hover = this.page.locator(`${EDITOR} .monaco-hover:visible`, { hasText: says });
    await eventually(async () => {
      const { x, y } = await this.find(words);
      await this.page.mouse.move(0, 0);
      await this.page.mouse.move(x, y, { steps: 4 });
      await hover.waitFor({ timeout: GESTURE_MS });
    });
    return hover;
  }

  /** Opens the quick-fix menu at the words, and gives the entry with that title. */
  async quickFix(words: string, title: RegExp | string): Promise<Locator> {
    const entry = this.menuEntry(title);
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.click(words);
      await this.page.keyboard.press("Control+.");
      await entry.waitFor({ timeout: GESTURE_MS });
    });
    return entry;
  }

  /** The menu ignores the pointer until it has moved. */
  async pick(entry: Locator): Promise<void> {
    await entry.hover({ force: true });
    await entry.click();
  }

  async colourScheme(scheme: "light" | "dark" | "contrast"): Promise<void> {
    const contrast = scheme === "contrast";
    await this.page.emulateMedia({
      colorScheme: contrast ? "dark" : scheme,
      forcedColors: contrast ? "active" : "none",
    });
    await this.page
      .locator(`.monaco-workbench.${{ light: "vs", dark: "vs-dark", contrast: "hc-black" }[scheme]}`)
      .waitFor();
  }

  /** Reloads the window, and gives the time at which a wavy line came. */
  async reloadUntilMarked(): Promise<number> {
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
    const time = await this.page.waitForFunction(
      () => (document.querySelector(".squiggly-warning") ? Date.now() : 0),
      null,
      { polling: 20 },
    );
    return time.jsonValue();
  }

  /** Leaves no editor, menu or notification for the next step to trip on. */
  async tidy(): Promise<void> {
    await this.page.keyboard.press("Escape");
    await this.command("File: Save All Files");
    await this.page.locator(".tab.dirty").first().waitFor({ state: "detached" });
    await this.command("View: Close All Editor Groups");
    await this.page.locator(".tab").first().waitFor({ state: "detached" });
    await this.command("Notifications: Clear All Notifications");
  }

  private async choose(typed: string, label: string): Promise<void> {
    const row = this.choices
      .filter({ visible: true, has: this.page.getByText(label, { exact: true }) })
      .first();
    // An editor that is still opening takes the focus, which closes the picker.
    await eventually(async () => {
      await this.page.keyboard.press("F1");
      await this.picker.locator(".quick-input-box input").fill(typed, { timeout: GESTURE_MS });
      await row.dispatchEvent("click", {}, { timeout: GESTURE_MS });
    });
  }

  private find(words: string): Promise<{ x: number; y: number }> {
    return eventually(async () => {
      const characters = await this.characters();
      const start = characters
        .map(({ character }) => character)
        .join("")
        .indexOf(squeezed(words));
      return (start >= 0 ? characters[start + 1] : undefined) ?? assert.fail(`Not in view: ${words}`);
    });
  }

  /** The characters in view but for spaces, in order, with their centres and whether a wavy line is under them. */
  private characters(): Promise<{ character: string; x: number; y: number; marked: boolean }[]> {
    return this.page
      .locator(EDITOR)
      .first()
      .evaluate((editor) => {
        const marks = [...editor.querySelectorAll(".squiggly-warning")].map((mark) =>
          mark.getBoundingClientRect(),
        );
        const lines = [...editor.querySelectorAll<HTMLElement>(".view-line")].sort(
          (a, b) => a.offsetTop - b.offsetTop,
        );
        const found = [];
        const range = document.createRange();
        for (const line of lines) {
          const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
          while (walker.nextNode()) {
            for (const { 0: character, index } of (walker.currentNode as Text).data.matchAll(/\S/g)) {
              range.setStart(walker.currentNode, index);
              range.setEnd(walker.currentNode, index + 1);
              const box = range.getBoundingClientRect();
              const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
              const marked = marks.some(
                ({ left, right, top, bottom }) => left < x && x < right && top < y && y < bottom,
              );
              found.push({ character, x, y, marked });
            }
          }
        }
        return found;
      });
  }
}
