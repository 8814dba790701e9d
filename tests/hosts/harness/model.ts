// The only fake in these tests: a model API on loopback that follows a script and keeps requests.

export type Arguments = Record<string, unknown>;

export interface Reply {
  call?: { tool: string; args: Arguments; id: string };
  text: string;
  inputTokens: number;
}

/** One vendor's API. */
export interface Wire<Body> {
  path: RegExp;
  /** The part of a request that holds the conversation. */
  conversation(body: Body): unknown;
  toolNames(body: Body): string[];
  /** The events of a streamed answer. */
  events(reply: Reply): object[];
}

export interface Step {
  /** The end of a tool's name; the mock calls whichever offered tool has it. */
  tool?: string;
  args?: Arguments;
  text?: string;
  /** Claimed usage, to make a host compact. */
  inputTokens?: number;
  /** Happens while the model is "thinking". */
  meanwhile?: () => unknown;
}

export interface ModelRequest {
  /** Every string of the conversation, a line each. */
  text: string;
  tools: string[];
}

export class Model<Body = never> {
  /** Requests that offered tools; the others are a host's chores, such as titles and summaries. */
  readonly requests: ModelRequest[] = [];
  /** The whole body of every request, chores too. */
  readonly bodies: string[] = [];
  private readonly server: Bun.Server<undefined>;
  private steps: Step[] = [];

  constructor(private readonly wire: Wire<Body>) {
    const fetch = (request: Request) => this.answer(request);
    this.server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
  }

  get url(): string {
    return this.server.url.origin;
  }

  /** The latest request, which holds the whole conversation so far. */
  get last(): ModelRequest {
    const request = this.requests.at(-1);
    if (!request) throw new Error("the host never called the model");
    return request;
  }

  /** What to answer next. When the script runs out, the model ends its turn. */
  will(...steps: Step[]): void {
    this.steps = steps;
  }

  stop(): Promise<void> {
    return this.server.stop(true);
  }

  private async answer(request: Request): Promise<Response> {
    if (request.method !== "POST" || !this.wire.path.test(new URL(request.url).pathname)) {
      return new Response("{}", { status: 404 });
    }
    const body = (await request.json()) as Body;
    this.bodies.push(JSON.stringify(body));
    const tools = this.wire.toolNames(body);
    let step: Step = {};
    if (tools.length > 0) {
      this.requests.push({ text: strings(this.wire.conversation(body)).join("\n"), tools });
      step = this.steps.shift() ?? {};
    }
    await step.meanwhile?.();
    const stream = this.wire.events(this.reply(step, tools)).map(serverSentEvent).join("");
    return new Response(stream, { headers: { "content-type": "text/event-stream" } });
  }

  private reply({ tool, args = {}, text = "Done.", inputTokens = 10 }: Step, offered: string[]) {
    if (!tool) return { text, inputTokens };
    const name = offered.find((candidate) => candidate.endsWith(tool)) ?? tool;
    return { text, inputTokens, call: { tool: name, args, id: `call_${this.requests.length}` } };
  }
}

function serverSentEvent(event: object): string {
  const name = "type" in event ? `event: ${event.type}\n` : "";
  return `${name}data: ${JSON.stringify(event)}\n\n`;
}

function strings(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(strings) : [];
}
