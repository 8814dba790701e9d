import { Agent } from "../agent.ts";
import { Dialogue } from "../dialogue.ts";
import type { Sandbox } from "../sandbox.ts";
import { responses } from "../wire/responses.ts";

export const CODEX_CONFIG = ".codex/config.toml";

interface HookListing {
  result: { data: { hooks: { key: string; currentHash: string }[] }[] };
}

export class Codex extends Agent {
  constructor(box: Sandbox) {
    super("codex", box, responses);
    box.env.MOCK_API_KEY = "dummy";
    box.write(
      CODEX_CONFIG,
      `model = "mock"
model_provider = "mock"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.mock]
name = "mock"
base_url = "${this.model.url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
`,
    );
  }

  override async link(): Promise<void> {
    await super.link();
    await this.trustHooks();
  }

  /** What the user does in /hooks. */
  async trustHooks(): Promise<void> {
    const codex = new Dialogue(this.box.start(["codex", "app-server"]));
    codex.send({
      id: 1,
      method: "initialize",
      params: { clientInfo: { name: "test", version: "1" } },
    });
    await codex.receive({ id: 1 });
    codex.send({ method: "initialized" });
    codex.send({ id: 2, method: "hooks/list", params: { cwds: [this.box.project] } });
    const { result } = await codex.receive<HookListing>({ id: 2 });
    await codex.end();

    const grants = result.data
      .flatMap(({ hooks }) => hooks)
      .map(({ key, currentHash }) => {
        const [definition, content] = currentHash.match(/sha256:[0-9a-f]+/g) ?? [];
        const contentLine = content ? `trusted_content_hash = "${content}"\n` : "";
        return `\n[hooks.state."${key}"]\ntrusted_hash = "${definition}"\n${contentLine}`;
      });
    this.box.write(CODEX_CONFIG, this.box.read(CODEX_CONFIG) + grants.join(""));
  }

  /** A launch in a terminal starts a daemon and its updater, which outlive it. Both run from this HOME. */
  async endDaemon(): Promise<void> {
    await this.box.attempt(["codex", "app-server", "daemon", "stop"]);
    const { stdout } = await this.box.run(["ps", "-ww", "-eo", "pid,args"]);
    for (const line of stdout.split("\n")) {
      if (line.includes(`${this.box.home}/.codex/packages/`))
        process.kill(Number.parseInt(line, 10));
    }
  }

  command(prompt: string, resume: boolean): string[] {
    const session = resume ? ["resume", "--last"] : [];
    return ["codex", "exec", "--skip-git-repo-check", ...session, prompt];
  }
}
