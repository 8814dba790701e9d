// OpenCode stores its conversations in SQLite, which is too heavy for the hook. So when the hook
// asks for it, what the person and the agent said is copied to a file of JSON lines.

import { appendFile, mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { Client, Message, SessionInfo } from "./api.ts";
import { saidIn } from "./said.ts";

/** More than are added between two requests, so that a long session is fetched whole only once. */
const RECENT_MESSAGES = 8;

export class Transcript {
  private readonly client: Client;
  private readonly session: SessionInfo;
  private readonly path: string;
  /** The messages that are in the file, or have nothing for it. Unset while the file is unread. */
  private done?: Set<string>;
  /** The first message that `/undo` took back, until `/redo` or the next prompt. */
  private firstUndone?: string;

  constructor(client: Client, session: SessionInfo, path: string) {
    this.client = client;
    this.session = session;
    this.path = path;
  }

  /** Adds the messages that were finished since the last call. */
  async update(): Promise<void> {
    const known = this.done;
    // After a failure, only the file knows what it holds.
    this.done = undefined;
    const recent = known ? await this.fetch(RECENT_MESSAGES) : [];
    const reachesBack = recent.length < RECENT_MESSAGES || known?.has(recent[0]?.info.id ?? "");
    const messages = this.notUndone(known && reachesBack ? recent : await this.fetch());
    const done = known ?? (await this.open(messages));
    const added = messages.filter(({ info }) => !done.has(info.id) && isFinished(info));
    await this.append(added.map(linesFor).join(""));
    for (const { info } of added) done.add(info.id);
    this.done = done;
  }

  /** Follows `/undo` and `/redo`. */
  async follow({ revert }: SessionInfo): Promise<void> {
    if (revert?.messageID === this.firstUndone) return;
    this.firstUndone = revert?.messageID;
    this.done = undefined;
    await this.update();
  }

  private notUndone(messages: Message[]): Message[] {
    const end = messages.findIndex(({ info }) => info.id === this.firstUndone);
    return end < 0 ? messages : messages.slice(0, end);
  }

  /**
   * Starts the file if there is none, and gives the ids in it. The file only grows, because the
   * import knows how far it has read. So if it does not end with one of the session's `messages`,
   * or `/redo` brought later ones back, a record says where the conversation goes on.
   */
  private async open(messages: Message[]): Promise<Set<string>> {
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    const text = await readFile(this.path, "utf8").catch((error) => {
      if (error.code === "ENOENT") return "";
      throw error;
    });
    const { id, directory } = this.session;
    if (text === "") await this.append(line({ type: "session", id, directory }));
    else if (!text.endsWith("\n")) await this.append("\n");

    const records = text.split("\n").flatMap(parse);
    const ids = records.filter(({ type }) => type === "message").map((record) => record.id);
    const standing = new Set(messages.map(({ info }) => info.id));
    const to = ids.filter((id) => standing.has(id)).pop() ?? null;
    const last = records.filter(({ type }) => type !== "session").pop();
    const end = last?.type === "rewind" ? last.to : last?.id;
    if (to !== (end ?? null)) await this.append(line({ type: "rewind", to }));
    return new Set(ids);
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
function linesFor(message: Message): string {
  const { id, time, model } = message.info;
  const timestamp = new Date(time.created).toISOString();
  const provider = model?.providerID;
  return saidIn(message)
    .map(({ role, content }) => line({ type: "message", id, timestamp, role, provider, content }))
    .join("");
}

function line(record: object): string {
  return `${JSON.stringify(record)}\n`;
}

/** A line that a kill cut short gives none, so its message is added again. */
function parse(line: string): { type: string; id: string; to?: string | null }[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
}
