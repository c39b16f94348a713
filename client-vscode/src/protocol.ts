/** The server's messages beyond plain LSP, as docs/protocol.md gives them. Types only. */
import type { Location, Position, WorkspaceEdit } from "vscode-languageclient";

export interface Place {
  uri: string;
  position?: Position;
}

export interface Status {
  uri: string;
  state:
    | "indexing"
    | "checking"
    | "refining"
    | "clean"
    | "findings"
    | "partial"
    | "noLibrary"
    | "failed"
    | "source";
  text: string;
  detail: string;
  findings: number;
}

export interface Node {
  id: string;
  kind: "section" | "source" | "passage" | "verdict" | "citation" | "folder" | "problem" | "note";
  tone: "warning" | "ok" | "neutral";
  label: string;
  description: string;
  tooltip: string;
  expanded: boolean;
  location?: Location | null;
  children: Node[];
}

export interface Side {
  name: string;
  location: Location;
  before: string;
  passage: { text: string; mark?: "shared" | "swap" | "paired" | null; note?: string | null }[];
  after: string;
}

export interface Pair {
  code: string;
  title: string;
  facts: string[];
  advice: string;
  draft: Side;
  source: Side;
}

export interface SideBySide {
  current: number;
  pairs: Pair[];
}

export interface Candidate {
  label: string;
  description: string;
  passage: string;
  location: Location;
  edit: WorkspaceEdit;
}

/** Each request's answer. */
export interface Requests {
  "tenkyo/overview": { nodes: Node[] };
  "tenkyo/sideBySide": SideBySide;
  "tenkyo/findSource": { claim: string; message: string; candidates: Candidate[] };
}

/** Each command's argument. */
export interface Commands {
  "tenkyo.server.addLibrary": { folder: string; uri?: string };
  "tenkyo.server.exportReport": { uri: string; target: string };
  "tenkyo.server.compareFolder": { folder: string; target: string };
}

/** What a command did, and the file that it wrote. */
export interface Outcome {
  message: string;
  uri: string;
}
