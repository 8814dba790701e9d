// The part of OpenCode's plugin API that we use. The host tests hold it against the real program.

export interface SessionInfo {
  id: string;
  /** Where it started. */
  directory: string;
  /** Set for a subagent. */
  parentID?: string;
  permission?: { permission: string; action: string }[];
  /** After `/undo`, the first message taken back. The next prompt deletes it and all after it. */
  revert?: { messageID: string };
}

export interface Part {
  type: string;
  text?: string;
  /** Not typed by the person: a file's contents, a reminder, our block. */
  synthetic?: boolean;
  ignored?: boolean;
  /** A text's is stored, and not sent to the model. */
  metadata?: Record<string, unknown>;
  /** Of a command that a subagent runs: its name, and what it expanded to. */
  command?: string;
  prompt?: string;
  /** Of a tool call. */
  tool?: string;
  state?: ToolState;
}

export interface ToolState {
  status: string;
  error?: string;
  input?: { questions?: { question: string }[]; todos?: { content: string; status: string }[] };
  metadata?: { answers?: string[][] };
}

export interface Message {
  info: {
    id: string;
    sessionID: string;
    role: "user" | "assistant";
    time: { created: number; completed?: number };
    /** `true` on a compaction's summary. On the person's message it lists changed files. */
    summary?: unknown;
    /** On the person's message. */
    model?: { providerID: string };
  };
  parts: Part[];
}

type Reply<T> = Promise<{ data: T }>;

interface SessionRequest {
  path: { id: string };
  throwOnError: true;
}

export interface Client {
  session: {
    get(request: SessionRequest): Reply<SessionInfo>;
    /** The oldest first. With a limit, the last so many. */
    messages(request: SessionRequest & { query: { limit?: number } }): Reply<Message[]>;
  };
  tui: {
    showToast(request: { body: { message: string; variant: "warning" } }): Promise<unknown>;
  };
}

export interface PluginInput {
  client: Client;
  /** OpenCode loads a plugin, and starts its servers, once for each folder that it works in. */
  directory: string;
}

export interface Config {
  mcp?: Record<string, { type: "local"; command: string[] }>;
  command?: Record<string, { description: string; template: string }>;
}

export interface Hooks {
  config(config: Config): Promise<void>;
  /** Before each request of a conversation. What it changes is sent, and not stored. */
  "experimental.chat.messages.transform"(
    input: object,
    output: { messages: Message[] },
  ): Promise<void>;
  "command.execute.before"(
    input: { command: string; sessionID: string; arguments: string },
    output: { parts: Part[] },
  ): Promise<void>;
  /** OpenCode does not wait for it. */
  event(input: {
    event: { type: string; properties: { sessionID?: string; info?: SessionInfo } };
  }): Promise<void>;
  dispose(): Promise<void>;
}
