// What the person and the agent said in one of OpenCode's messages.

import type { Message, Part, ToolState } from "./api.ts";

/** All words go in `content`, which is where `scratchpad forget` looks. */
export interface Said {
  /** A `reply` is the person's within the agent's turn. `steps` has an open step on each line. */
  role: "user" | "assistant" | "reply" | "steps";
  content: string;
}

const TYPED = "dailyScratchpadTyped";
const REFUSED =
  "The user rejected permission to use this specific tool call with the following feedback: ";
const CLOSED = ["completed", "cancelled"];

/** By their expanded text, the commands that a subagent runs: their part takes no metadata. */
const delegated = new Map<string | undefined, string>();

/** OpenCode stores only what a command expands to, so what was typed is noted beside that. */
export function noteCommand(parts: Part[], typed: string): void {
  for (const part of parts) {
    if (part.type === "text") part.metadata = { ...part.metadata, [TYPED]: typed };
    if (part.type === "subtask") delegated.set(part.prompt, typed);
  }
}

export function saidIn({ info: { role, summary }, parts }: Message): Said[] {
  if (summary === true) return [];
  const content = parts.map(commandOf).find(Boolean) ?? textOf(parts);
  const ofTools = parts.flatMap(({ tool, state }) => (state ? saidInCall(tool, state) : []));
  return content === "" ? ofTools : [{ role, content }, ...ofTools];
}

function commandOf({ type, command, prompt, metadata }: Part): string | undefined {
  if (type === "subtask" && command) return delegated.get(prompt) ?? `/${command}`;
  const typed = metadata?.[TYPED];
  return typeof typed === "string" ? typed : undefined;
}

function textOf(parts: Part[]): string {
  const said = parts.filter((part) => part.type === "text" && !part.synthetic && !part.ignored);
  const texts = said.map(({ text = "" }) => text.trim());
  return texts.filter((text) => text !== "").join("\n\n");
}

function saidInCall(tool: string | undefined, state: ToolState): Said[] {
  const { status, error, input, metadata } = state;
  if (error?.startsWith(REFUSED)) return [{ role: "reply", content: error.slice(REFUSED.length) }];
  // The input of a call that failed can have any shape.
  if (status !== "completed") return [];
  if (tool === "question") {
    const answered = (input?.questions ?? []).flatMap(({ question }, number) => {
      const answer = metadata?.answers?.[number]?.join(", ");
      return answer ? [`${question} → ${answer}`] : [];
    });
    return answered.length === 0 ? [] : [{ role: "reply", content: answered.join("\n\n") }];
  }
  if (tool === "todowrite" && Array.isArray(input?.todos)) {
    const open = input.todos.filter((step) => !CLOSED.includes(step.status));
    const lines = open.map(({ content }) => content.replaceAll("\n", " "));
    return [{ role: "steps", content: lines.join("\n") }];
  }
  return [];
}
