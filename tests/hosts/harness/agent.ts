import { onTestFinished } from "bun:test";
import { Model, type ModelRequest, type Wire } from "./model.ts";
import type { Sandbox } from "./sandbox.ts";

/** A real host, set up in a sandbox to talk to a mock model, with updates and telemetry off. */
export abstract class Agent {
  readonly model: Model;

  constructor(
    readonly name: string,
    readonly box: Sandbox,
    wire: Wire<never>,
  ) {
    box.install(name);
    this.model = new Model(wire);
    onTestFinished(() => this.model.stop());
  }

  /** `scratchpad setup`, then whatever it leaves to the user. */
  async link(): Promise<void> {
    await this.box.scratchpad("setup", this.name);
  }

  /** Starts a session with one prompt, and returns the last thing the model was sent. */
  prompt(text: string, folder?: string): Promise<ModelRequest> {
    return this.turn(this.command(text, false), folder);
  }

  /** Starts a session, and kills the host after a tool call, while it waits for the model. */
  async promptAndKill(text: string, folder: string): Promise<ModelRequest> {
    // In a process group of its own, because a host may be a script that starts the real one.
    const child = this.box.start(["setsid", ...this.command(text, false)], folder);
    child.stdin.end();
    const kill = async () => {
      // Claude Code writes its transcript a moment late.
      await Bun.sleep(500);
      process.kill(-child.pid, "SIGKILL");
      await child.exited;
    };
    this.model.will({ tool: "scratchpad_read" }, { meanwhile: kill });
    await child.exited;
    if (child.signalCode !== "SIGKILL") throw new Error(`${this.name} ended before it was killed`);
    return this.model.last;
  }

  /** Goes on with the latest session, in a new process. */
  resume(text: string): Promise<ModelRequest> {
    return this.turn(this.command(text, true));
  }

  /** The block that this host should get, but for the handover, which is of its own conversation. */
  async block(...date: string[]): Promise<string> {
    const { stdout } = await this.box.scratchpad("context", ...date, "--host", this.name);
    return stdout.replace(/^The last conversation here[\s\S]*<\/handover>\n/m, "").trim();
  }

  abstract command(prompt: string, resume: boolean): string[];

  private async turn(command: string[], folder?: string): Promise<ModelRequest> {
    const before = this.model.requests.length;
    const { stdout, stderr } = await this.box.run(command, folder);
    if (this.model.requests.length === before) {
      throw new Error(`${this.name} did not call the model:\n${stdout}${stderr}`);
    }
    return this.model.last;
  }
}

export function occurrences(text: string, part: string): number {
  return text.split(part).length - 1;
}
