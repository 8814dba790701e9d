import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { occurrences } from "./harness/agent.ts";
import { Claude } from "./harness/agents/claude.ts";
import { Dialogue } from "./harness/dialogue.ts";
import { REPOSITORY, Sandbox, TODAY, YESTERDAY } from "./harness/sandbox.ts";

async function linked(): Promise<Claude> {
  const claude = new Claude(new Sandbox());
  claude.box.writeDay(YESTERDAY, "- wombat\n");
  claude.box.writeDay(TODAY, "- quokka\n");
  await claude.link();
  return claude;
}

async function linkedToCheckout(): Promise<Claude> {
  const claude = new Claude(new Sandbox());
  await claude.box.run(["claude", "plugin", "marketplace", "add", "./"], REPOSITORY);
  await claude.box.run(["claude", "plugin", "install", "daily-scratchpad@daily-scratchpad"]);
  return claude;
}

/** One process that takes prompt after prompt. */
function converse(claude: Claude, folder: string, ...flags: string[]) {
  const streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
  const allowed = ["--allowedTools", "Bash", "mcp__plugin_daily-scratchpad_daily-scratchpad"];
  const command = ["claude", "-p", ...streams, ...allowed, ...flags];
  const session = new Dialogue(claude.box.start(command, folder));
  const ask = (content: string) => {
    session.send({ type: "user", message: { role: "user", content } });
    return session.receive({ type: "result" });
  };
  return { session, ask };
}

test("the checked-in and the written manifests pass strict validation", async () => {
  const { box } = await linked();
  for (const root of [REPOSITORY, `${box.home}/.local/share/daily-scratchpad/hosts/claude`]) {
    for (const target of ["plugin", ".claude-plugin/marketplace.json"]) {
      const { stdout } = await box.run(["claude", "plugin", "validate", "--strict", target], root);
      expect(stdout).toContain("Validation passed");
    }
  }
});

test("a fresh block follows a compaction", async () => {
  const claude = await linked();
  await claude.prompt("first prompt");
  claude.box.writeDay(TODAY, "- numbat\n");
  await claude.resume("/compact");

  const { text } = await claude.resume("second prompt");
  expect(occurrences(text, await claude.block())).toBe(1);
  expect(text).not.toContain("quokka");
});

test("a fresh block follows /clear", async () => {
  const claude = await linked();
  const { ask } = converse(claude, claude.box.project);
  await ask("first prompt");
  claude.box.writeDay(TODAY, "- numbat\n");
  await ask("/clear");
  await ask("second prompt");
  expect(occurrences(claude.model.last.text, await claude.block())).toBe(1);
  expect(claude.model.last.text).not.toContain("quokka");
});

test("the hook and the server keep to the start folder after a cd and a compaction", async () => {
  const box = new Sandbox();
  const claude = new Claude(box);
  const [shop, blog] = [await box.repository("shop"), await box.repository("blog")];
  box.configure("[context]\nhandover = true\n");
  box.writeDay(TODAY, "## Project: shop\n- quokka\n\n## Project: blog\n- numbat\n");
  await claude.link();
  const { ask } = converse(claude, shop, "--add-dir", blog);
  claude.model.will(
    { tool: "Bash", args: { command: "cd ../blog" } },
    { tool: "Bash", args: { command: "pwd" } },
  );
  await ask("go next door");
  expect(claude.model.last.text).toContain(`\n${blog}`);
  await ask("/compact");
  claude.model.will({ tool: "scratchpad_write", args: { content: "- landed" } });
  await ask("second prompt");

  expect(occurrences(claude.model.last.text, "- quokka")).toBe(1);
  expect(claude.model.last.text).not.toMatch(/numbat|<handover>/);
  expect(box.readDay(TODAY)).toMatch(/- quokka\s+- landed\s+## Project: blog/);
});

test("a worktree has its own lines, whether it is started there or enters it", async () => {
  const box = new Sandbox();
  const claude = new Claude(box);
  const shop = await box.repository("shop");
  await claude.link();
  const write = (content: string) => ({ tool: "scratchpad_write", args: { content } });
  const enter = { tool: "EnterWorktree", args: { name: "one" } };
  claude.model.will(write("- on main"), enter, write("- entered"));
  await converse(claude, shop).ask("work in a worktree");
  claude.model.will(write("- started"));
  await box.run([...claude.command("work here", false), "--worktree", "two"], shop);

  expect(claude.model.last.text).toMatch(/branch worktree-two[\s\S]*Elsewhere.*worktree-one/);
  expect(claude.model.last.text).not.toContain("- entered");
  expect(box.readDay(TODAY).split(/\n+/)).toEqual([
    ...["## Project: shop", "- on main"],
    ...["### Branch: worktree-one", "- entered"],
    ...["### Branch: worktree-two", "- started", "## General", ""],
  ]);
});

test("a message typed while it works is imported", async () => {
  const claude = await linked();
  claude.box.configure("[memory]\ntranscripts = true\n");
  const { ask, session } = converse(claude, claude.box.project);
  const type = () => {
    session.send({ type: "user", message: { role: "user", content: "mind the bilby" } });
    return Bun.sleep(300);
  };
  claude.model.will({ tool: "scratchpad_read", meanwhile: type });
  await ask("first prompt");
  await session.end();
  expect(claude.model.requests).toHaveLength(2);
  expect((await claude.box.scratchpad("search", "bilby")).stdout).toContain("mind the bilby");
});

test("/scratchpad -1 brings in yesterday", async () => {
  const claude = await linked();
  const { text } = await claude.prompt("/scratchpad -1");
  expect(text).toContain(await claude.block("-1"));
  expect(text).toContain("- wombat");
});

test("/scratchpad with no date brings in the start-up block again", async () => {
  const claude = await linked();
  const { text } = await claude.prompt("/scratchpad");
  expect(occurrences(text, await claude.block())).toBe(2);
});

test("/scratchpad $(touch x) is refused as a date and runs nothing", async () => {
  const claude = await linked();
  const { stdout } = await claude.box.attempt(claude.command("/scratchpad $(touch x)", false));
  expect(stdout).toContain("YYYY-MM-DD");
  expect(claude.model.requests).toEqual([]);
  expect(claude.box.exists("Documents/x")).toBe(false);
});

test("the checked-in plugin finds binaries that are not on PATH", async () => {
  const claude = await linkedToCheckout();
  claude.box.writeDay(TODAY, "- quokka\n");
  const block = await claude.block();
  claude.model.will({ tool: "scratchpad_write", args: { content: "- landed" } });

  expect((await claude.prompt("hello")).text).toContain(block);
  expect(claude.box.readDay(TODAY)).toBe("- quokka\n\n- landed\n");
  expect((await claude.box.scratchpad("doctor")).stdout).toContain(
    `linked to ${REPOSITORY}/plugin;`,
  );
});

test("the checked-in plugin says how to install missing binaries", async () => {
  const claude = await linkedToCheckout();
  rmSync(claude.box.bin, { recursive: true });
  const streamed = [
    ...claude.command("hello", false),
    "--output-format",
    "stream-json",
    "--verbose",
  ];
  expect((await claude.box.run(streamed)).stdout).toContain("cargo install --locked");
});

test("setup takes over from a checkout", async () => {
  const claude = await linkedToCheckout();
  await claude.link();
  expect((await claude.box.scratchpad("doctor")).stdout).toContain("hosts/claude/plugin;");
  expect(occurrences((await claude.prompt("hello")).text, await claude.block())).toBe(1);
});

test("a plugin that the user turned off stays off, and the doctor says so", async () => {
  const { box } = await linked();
  await box.run(["claude", "plugin", "disable", "daily-scratchpad@daily-scratchpad"]);
  await box.scratchpad("setup", "claude");
  const { status, stdout } = await box.doctor();
  expect(status).toBe(1);
  expect(stdout).toContain("claude plugin enable");
});
