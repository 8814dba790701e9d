/** A program's terminal, as the person in front of it has it. */
export class Screen {
  private shown = "";
  private readonly decoder = new TextDecoder();
  readonly child: Bun.Subprocess;

  constructor(command: string[], cwd: string, env: Record<string, string>) {
    this.child = Bun.spawn(command, {
      cwd,
      env: { ...env, TERM: "xterm-256color" },
      terminal: {
        data: (_, bytes) => {
          this.shown += this.decoder.decode(bytes, { stream: true });
        },
      },
    });
  }

  /** Waits until the program has shown `text`. */
  async shows(text: string): Promise<void> {
    const deadline = Date.now() + 120_000;
    while (!Bun.stripANSI(this.shown).includes(text)) {
      if (Date.now() > deadline) throw new Error(`No "${text}" in:\n${this.shown}`);
      await Bun.sleep(100);
    }
  }

  async press(keys: string): Promise<void> {
    // Keys that come at once count as pasted, and Enter among them sends nothing.
    await Bun.sleep(1500);
    this.child.terminal?.write(keys);
  }

  /** Types `line` and Enter. */
  async type(line: string): Promise<void> {
    await this.press(line);
    await this.press("\r");
  }
}
