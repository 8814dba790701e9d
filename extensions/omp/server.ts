// An MCP client for our own server. It is written out because `scratchpad setup` installs this
// folder without a package manager, so the SDK is not there to import.

import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { failure, type Program } from "./programs.ts";

/** Longer than the server waits for the pad's lock. */
const TIMEOUT_MS = 30_000;

export interface Tool {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  annotations?: { readOnlyHint?: boolean };
}

export interface ToolResult {
  content: { type: "text"; text: string }[];
  isError?: boolean;
}

interface Reply {
  id?: number;
  result?: unknown;
  error?: { message: string };
}

/**
 * One process for the whole session: it remembers what the agent has seen, for safe replace.
 * It takes its project from its folder, so a session that works in another folder gets another.
 */
export class Server {
  private readonly program: Program;
  private readonly connections = new Map<string, Connection>();

  constructor(program: Program) {
    this.program = program;
  }

  async listTools(folder: string): Promise<Tool[]> {
    return (await this.request<{ tools: Tool[] }>(folder, "tools/list", {})).tools;
  }

  callTool(folder: string, sessionId: string, name: string, args: unknown): Promise<ToolResult> {
    return this.request(folder, "tools/call", { name, arguments: args, _meta: { sessionId } });
  }

  close(): void {
    for (const connection of this.connections.values()) connection.close("the session ended");
  }

  private async request<T>(folder: string, method: string, params: object): Promise<T> {
    const known = this.connections.get(folder);
    const connection = known?.isOpen ? known : new Connection(this.program, folder);
    this.connections.set(folder, connection);
    await connection.initialized;
    return connection.request(method, params);
  }
}

class Connection {
  readonly initialized: Promise<void>;
  private readonly program: Program;
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private lastId = 0;
  private closedBecause?: string;

  constructor(program: Program, folder: string) {
    this.program = program;
    this.child = spawn(program.command, program.args, {
      cwd: folder,
      env: process.env,
      stdio: ["pipe", "pipe", "ignore"],
      windowsHide: true,
    });
    this.child.on("error", (error) => this.close(error.message));
    this.child.on("close", (code, signal) => this.close(`it exited with ${signal ?? code}`));
    this.child.stdin.on("error", (error) => this.close(error.message));
    // Not `readline`, which also ends a line at U+2028 and U+2029. JSON leaves those as they are.
    let unfinished = "";
    this.child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      const lines = (unfinished + chunk).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines) this.receive(line);
    });
    // An idle server must not keep the host from exiting; a request's timer keeps it awake.
    for (const handle of [this.child, this.child.stdin, this.child.stdout]) {
      (handle as { unref?: () => void }).unref?.();
    }
    this.initialized = this.initialize();
  }

  get isOpen(): boolean {
    return this.closedBecause === undefined;
  }

  request<T>(method: string, params: object): Promise<T> {
    if (this.closedBecause) return Promise.reject(failure(this.program, this.closedBecause));
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.close("it did not answer");
        this.child.kill();
      }, TIMEOUT_MS);
      this.waiting.set(id, ({ result, error }) => {
        clearTimeout(timer);
        this.waiting.delete(id);
        if (error) reject(failure(this.program, error.message));
        else resolve(result as T);
      });
      this.send({ id, method, params });
    });
  }

  close(reason: string): void {
    if (!this.isOpen) return;
    this.closedBecause = reason;
    this.child.stdin.end();
    for (const settle of this.waiting.values()) settle({ error: { message: reason } });
  }

  private async initialize(): Promise<void> {
    await this.request("initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "daily-scratchpad-extension", version: "1" },
    });
    this.send({ method: "notifications/initialized" });
  }

  private send(message: object): void {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  private receive(line: string): void {
    try {
      const reply: Reply = JSON.parse(line);
      if (reply.id !== undefined) this.waiting.get(reply.id)?.(reply);
    } catch {
      this.close("it printed something that is not JSON-RPC");
    }
  }
}
