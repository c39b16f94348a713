import path from "node:path";

export const CLIENT = path.resolve(__dirname, "..");
export const ROOT = path.dirname(CLIENT);
/** Programs that the scripts install for themselves. Git ignores it. */
export const TOOLS = path.join(ROOT, ".tools");
export const VSIX = path.join(CLIENT, "tenkyo.vsix");
