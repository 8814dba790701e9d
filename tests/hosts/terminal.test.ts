// What the command line does only on a terminal.

import { expect, test } from "bun:test";
import { join } from "node:path";
import { Claude } from "./harness/agents/claude.ts";
import { Sandbox, TODAY } from "./harness/sandbox.ts";

test.each([
  ["y", true],
  ["", false],
])("setup asks once about the handover, and takes %p for %p", async (answer, isOn) => {
  const { box } = new Claude(new Sandbox());
  const setup = [join(box.bin, "scratchpad"), "setup", "claude"];
  expect((await box.run(setup)).stderr).toContain("config set context.handover true");
  expect(await box.runInTerminal(setup, answer)).toMatch(/another vendor's[\s\S]*Turn it on\?/);
  expect(await box.runInTerminal(setup, "y")).not.toContain("Turn it on?");
  expect((await box.scratchpad("config", "get", "context.handover")).stdout).toBe(`${isOn}\n`);
});

test("a first import shows a bar", async () => {
  const box = new Sandbox();
  box.configure("[memory]\ntranscripts = true\n");
  const said = { type: "user", uuid: "1", timestamp: "2026-03-14T20:00:00Z" };
  const records = [{ ...said, message: { content: "hello" } }, { output: "x".repeat(2_000_000) }];
  box.write(
    ".claude/projects/shop/1.jsonl",
    records.map((it) => `${JSON.stringify(it)}\n`).join(""),
  );
  const shown = await box.runInTerminal([join(box.bin, "scratchpad"), "rollup"]);
  expect(shown).toMatch(/Importing conversations[\s\S]*1 message imported/);
});

test.each([
  ["y", true],
  ["", false],
])("setup asks once about a vault's whole notes, and takes %p for %p", async (answer, isWhole) => {
  const box = new Sandbox();
  delete box.env.DAILY_SCRATCHPAD_DIR;
  box.write("Documents/.obsidian/app.json", "{}");
  box.write(`Documents/${TODAY}.md`, "Slept badly.\n");
  const setup = [join(box.bin, "scratchpad"), "setup", "--obsidian", "."];
  expect(await box.runInTerminal(setup, answer)).toContain("whole notes instead?");
  expect(await box.runInTerminal(setup, "y")).not.toContain("[y/N]");
  expect((await box.scratchpad("context")).stdout.includes("Slept badly")).toBe(isWhole);
});
