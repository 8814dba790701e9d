// Installing without Rust: from the packages of a release to the block in Claude Code.

import { afterAll, beforeAll, expect, test } from "bun:test";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { Claude } from "./harness/agents/claude.ts";
import { manifestOf, Packages, Registry } from "./harness/packages.ts";
import { REPOSITORY, Sandbox, TODAY } from "./harness/sandbox.ts";

const NPM = Bun.which("npm") ?? "npm";
const packages = new Packages();
beforeAll(() => packages.pack());
afterAll(() => packages.remove());

/** Someone with Claude Code and Node, and none of our programs. */
function newcomer() {
  const box = new Sandbox();
  fs.rmSync(dirname(box.bin), { recursive: true });
  box.writeDay(TODAY, "- quokka\n");
  const prefix = join(box.home, "node 22");
  Object.assign(box.env, {
    PATH: `${prefix}/bin:${box.env.PATH}`,
    npm_config_prefix: prefix,
    npm_config_update_notifier: "false",
    npm_config_audit: "false",
  });
  return { box, prefix, claude: new Claude(box) };
}

function installTarballs(box: Sandbox, ...tarballs: string[]) {
  return box.run([NPM, "install", "--global", "--offline", ...tarballs]);
}

async function expectBlockAndTools(claude: Claude): Promise<void> {
  const note = `- wombat ${claude.model.requests.length}`;
  claude.model.will({ tool: "scratchpad_write", args: { content: note } });
  expect((await claude.prompt("hello")).text).toContain("- quokka");
  expect(claude.box.readDay(TODAY)).toContain(note);
}

test("npm's tarballs link the native programs, and the hook says when those are gone", async () => {
  const { box, prefix, claude } = newcomer();
  await installTarballs(box, packages.launcher, packages.native);
  await box.run(["scratchpad", "setup"]);

  const plugin = ".local/share/daily-scratchpad/hosts/claude/plugin";
  const server = JSON.parse(box.read(`${plugin}/.claude-plugin/plugin.json`)).mcpServers;
  const folder = dirname(server["daily-scratchpad"].command);
  expect(folder).toStartWith(prefix);
  for (const name of ["daily-scratchpad-inject", "daily-scratchpad-mcp"]) {
    expect(await Bun.file(join(folder, name)).slice(1, 4).text()).toBe("ELF");
  }
  expect(box.read(`${plugin}/hooks/hooks.json`)).not.toContain(REPOSITORY);
  await expectBlockAndTools(claude);

  // A version manager gives each Node a folder of its own.
  const next = join(box.home, "node 24");
  fs.renameSync(prefix, next);
  const streamed = ["--output-format", "stream-json", "--verbose"];
  const { stdout } = await box.run([...claude.command("hello", false), ...streamed]);
  expect(stdout).toContain("then run: scratchpad setup");
  expect(claude.model.last.text).not.toContain("- quokka");
  await box.run([join(next, "bin/scratchpad"), "setup"]);
  await expectBlockAndTools(claude);
});

test("from a registry npm picks the platform, and links survive `npm update`", async () => {
  const { box, prefix, claude } = newcomer();
  const registry = new Registry();
  box.env.npm_config_registry = registry.url;
  const tarballs = [packages.launcher, packages.native];
  for (const tarball of tarballs) {
    expect((await manifestOf(tarball)).scripts).toBeUndefined();
    await registry.publish(tarball);
  }
  const npx = await box.attempt([NPM, "exec", "--yes", "daily-scratchpad", "setup"]);
  expect([npx.status, npx.stderr]).toEqual([1, expect.stringContaining("npx's cache")]);

  await box.run([NPM, "install", "--global", "daily-scratchpad"]);
  await box.run(["scratchpad", "setup"]);
  for (const tarball of tarballs) {
    await registry.publish(await packages.renumbered(tarball, "99.0.0"));
  }
  await box.run([NPM, "update", "--global", "--prefer-online"]);
  expect(box.read(`${prefix}/lib/node_modules/daily-scratchpad/package.json`)).toContain("99.0.0");
  await box.run(["scratchpad", "doctor"]);
  await expectBlockAndTools(claude);
});

test("the launcher passes on arguments, status and signals, and names what it lacks", async () => {
  const { box } = newcomer();
  await installTarballs(box, packages.launcher);
  const alone = await box.attempt(["scratchpad"]);
  expect([alone.status, alone.stderr]).toEqual([1, expect.stringMatching(/-linux-\w+ is missing/)]);

  await installTarballs(box, packages.native);
  await box.run(["scratchpad", "add", "- $HOME `id` 'é'"]);
  expect(box.readDay(TODAY)).toContain("- $HOME `id` 'é'");
  expect((await box.attempt(["scratchpad", "--no-such-flag"])).status).toBe(2);

  const serve = box.start(["scratchpad", "serve", "--port", "0"]);
  const link = new TextDecoder().decode((await serve.stdout.getReader().read()).value).trim();
  await fetch(link, { redirect: "manual" });
  serve.kill();
  await serve.exited;
  await expect(fetch(link)).rejects.toThrow();

  await installTarballs(box, await packages.renumbered(packages.launcher, "99.0.0"));
  expect((await box.attempt(["scratchpad"])).stderr).toContain("install both again");
});

test("the archive matches its checksum, and links survive unpacking it again", async () => {
  const { box, claude } = newcomer();
  const checksum = `${basename(packages.archive)}.sha256`;
  await box.run(["sha256sum", "--check", checksum], dirname(packages.archive));
  const unpack = () => box.run(["tar", "-xzvf", packages.archive], box.home);
  const folder = (await unpack()).stdout.split("/")[0] ?? "";
  expect(folder).not.toMatch(/\d\.\d/);
  await box.run([join(box.home, folder, "scratchpad"), "setup"]);
  await unpack();
  await expectBlockAndTools(claude);
});
