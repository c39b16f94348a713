/** What passes between the side-by-side panel and its page. */
import type { Pair } from "../protocol";

export interface Shown {
  pair?: Pair;
  /** "2 / 5", or why there is no pair. */
  caption: string;
  labels: Record<"previous" | "next" | "fix" | "draft" | "source" | "shared" | "swap" | "keys", string>;
}

export type Action = "ready" | "previous" | "next" | "fix" | "draft" | "source";
