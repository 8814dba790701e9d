// OpenCode stores its conversations in SQLite, which is too heavy for the hook. So when the hook
// asks for it, what the person and the agent said is copied to a file of JSON lines.

import { appendFile, mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { Client, Message, SessionInfo } from "./api.ts";

/** More than are added between two requests, so that a long session is fetched whole only once. */
const RECENT_MESSAGES = 8;

export class Transcript {
  private readonly client: Client;
  private readonly session: SessionInfo;
  private readonly path: string;
  /** The messages that are in the file, or have nothing for it. Unset while the file is unread. */
  private done?: Set<string>;

  constructor(client: Client, session: SessionInfo, path: string) {
    this.client = client;
    this.session = session;
    this.path = path;
  }

  /** Adds the messages that were finished since the last call. */
  async update(): Promise<void> {
    const done = this.done ?? (await this.open());
    // After a failure, only the file knows what it holds.
    this.done = undefined;
    const recent = await this.fetch(RECENT_MESSAGES);
    const reachesBack = recent.length < RECENT_MESSAGES || done.has(recent[0]?.info.id ?? "");
    const messages = reachesBack ? recent : await this.fetch();
    const added = messages.filter(({ info }) => !done.has(info.id) && isFinished(info));
    await this.append(added.map(lineFor).join(""));
    for (const { info } of added) done.add(info.id);
    this.done = done;
  }

  /** Starts the file if there is none, and gives the ids in it. */
  private async open(): Promise<Set<string>> {
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    const text = await readFile(this.path, "utf8").catch((error) => {
      if (error.code === "ENOENT") return "";
      throw error;
    });
    const { id, directory } = this.session;
    if (text === "") await this.append(line({ type: "session", id, directory }));
    else if (!text.endsWith("\n")) await this.append("\n");
    return new Set(text.split("\n").flatMap(idIn));
  }

  private async fetch(limit?: number): Promise<Message[]> {
    const path = { id: this.session.id };
    return (await this.client.session.messages({ path, query: { limit }, throwOnError: true }))
      .data;
  }

  private async append(text: string): Promise<void> {
    if (text !== "") await appendFile(this.path, text, { mode: 0o600 });
  }
}

function isFinished({ role, time }: Message["info"]): boolean {
  return role === "user" || time.completed !== undefined;
}

/** Empty if nothing was said. */
function lineFor({ info: { id, role, time, summary, model }, parts }: Message): string {
  const said = parts.filter((part) => part.type === "text" && !part.synthetic && !part.ignored);
  const content = said.map(({ text = "" }) => text.trim()).filter((text) => text !== "");
  if (summary === true || content.length === 0) return "";
  const timestamp = new Date(time.created).toISOString();
  const provider = model?.providerID;
  return line({ type: "message", id, timestamp, role, provider, content: content.join("\n\n") });
}

function line(record: object): string {
  return `${JSON.stringify(record)}\n`;
}

/** A line that a kill cut short has none, so its message is added again. */
function idIn(line: string): string[] {
  try {
    return [JSON.parse(line).id];
  } catch {
    return [];
  }
}
