import { Agent } from "../agent.ts";
import type { Sandbox } from "../sandbox.ts";
import { completions } from "../wire/completions.ts";
import { CONTEXT_WINDOW } from "./omp.ts";

export const OPENCODE_CONFIG = ".config/opencode/opencode.json";

export class OpenCode extends Agent {
  constructor(box: Sandbox) {
    super("opencode", box, completions);
    Object.assign(box.env, {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      // With any plugin, it waits at the start for a package of its own to be installed.
      npm_config_offline: "true",
    });
    const mock = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${this.model.url}/v1`, apiKey: "dummy" },
      models: { mock: { limit: { context: CONTEXT_WINDOW, output: 4000 } } },
    };
    const config = {
      autoupdate: false,
      share: "disabled",
      model: "mock/mock",
      enabled_providers: ["mock"],
      provider: { mock },
    };
    box.write(OPENCODE_CONFIG, JSON.stringify(config));
  }

  command(prompt: string, resume: boolean): string[] {
    // It would put an argument that has a space in quotes.
    return ["opencode", "run", ...(resume ? ["--continue"] : []), "--", ...prompt.split(" ")];
  }
}
