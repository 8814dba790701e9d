// The extension that omp and pi share, driven through their RPC mode.

import { describe, expect, test } from "bun:test";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { occurrences } from "./harness/agent.ts";
import { CONTEXT_WINDOW, Omp } from "./harness/agents/omp.ts";
import { Pi } from "./harness/agents/pi.ts";
import { Dialogue } from "./harness/dialogue.ts";
import { Sandbox, TODAY, YESTERDAY } from "./harness/sandbox.ts";

/** More than the hosts are set to keep of a conversation that they compact. */
const FILLER = "Some words to be summarised. ".repeat(100);

async function linked<T extends Omp | Pi>(Host: new (box: Sandbox) => T): Promise<T> {
  const agent = new Host(new Sandbox());
  agent.box.writeDay(YESTERDAY, "- wombat\n");
  agent.box.writeDay(TODAY, "- quokka\n");
  await agent.link();
  return agent;
}

function open(agent: Omp | Pi): Dialogue {
  return new Dialogue(agent.box.start([...agent.program, "--mode", "rpc"]));
}

async function ask(session: Dialogue, message: string): Promise<void> {
  session.send({ type: "prompt", message });
  await session.receive({ type: "agent_end" });
}

async function command(session: Dialogue, type: string): Promise<void> {
  session.send({ type });
  expect(await session.receive({ type: "response", command: type })).toMatchObject({
    success: true,
  });
}

describe.each([Omp, Pi].map((Host) => [Host.name, Host] as const))("%s", (_name, Host) => {
  test("a fresh block follows a compaction and a new session, and nothing else", async () => {
    const agent = await linked<Omp | Pi>(Host);
    const session = open(agent);
    await ask(session, FILLER);
    await ask(session, FILLER);
    expect(occurrences(agent.model.last.text, "- quokka")).toBe(1);

    agent.box.writeDay(TODAY, "- numbat\n");
    await command(session, "compact");
    await ask(session, "after the compaction");
    expect(occurrences(agent.model.last.text, await agent.block())).toBe(1);
    expect(agent.model.last.text).not.toContain("quokka");

    await command(session, "new_session");
    agent.model.will({ tool: "scratchpad_write", args: { content: "- landed" } });
    await ask(session, "in a new session");
    expect(occurrences(agent.model.last.text, "- numbat")).toBe(1);
    expect(agent.box.readDay(TODAY)).toBe("- numbat\n\n- landed\n");
  });

  test("a note with a Unicode line separator can be read", async () => {
    const agent = await linked<Omp | Pi>(Host);
    agent.box.writeDay(YESTERDAY, "- pasted\u2028numbat\n");
    agent.model.will({ tool: "scratchpad_read", args: { date: "yesterday" } });
    expect((await agent.prompt("read it")).text).toContain("numbat");
  });

  test("with the binaries gone, the user is told and the host still works", async () => {
    const agent = await linked<Omp | Pi>(Host);
    rmSync(agent.box.bin, { recursive: true });
    const session = open(agent);
    const notice = await session.receive({ type: "extension_ui_request", method: "notify" });
    expect(notice.message).toContain("daily-scratchpad-mcp failed");
    await ask(session, "hello");
    expect(agent.model.last.text).toContain("hello");
  });

  test("/scratchpad adds a day without calling the model, and refuses what is no date", async () => {
    const agent = await linked<Omp | Pi>(Host);
    const session = open(agent);
    session.send({ type: "prompt", message: "/scratchpad $(touch x)" });
    const notice = await session.receive({ type: "extension_ui_request", method: "notify" });
    expect(notice.message).toContain("YYYY-MM-DD");
    expect(agent.box.exists("Documents/x")).toBe(false);

    session.send({ id: "day", type: "prompt", message: "/scratchpad -1" });
    await session.receive({ type: "response", id: "day" });
    await ask(session, "hello");
    expect(agent.model.requests).toHaveLength(1);
    expect(agent.model.last.text).toContain(await agent.block("-1"));
    expect(agent.model.last.text).toContain(await agent.block());
  });
});

test("omp gets the block again after a compaction in mid-run", async () => {
  const omp = await linked(Omp);
  // omp does not wait for its extensions here, so a slow hook must not lose the race.
  const hook = join(omp.box.bin, "daily-scratchpad-inject");
  renameSync(hook, `${hook}.real`);
  writeFileSync(hook, '#!/bin/sh\n/bin/sleep 1\nexec "$0.real" "$@"\n', { mode: 0o755 });
  const session = open(omp);
  await ask(session, FILLER);
  omp.model.will({
    tool: "scratchpad_write",
    args: { content: "- landed" },
    inputTokens: CONTEXT_WINDOW - 1000,
  });
  await ask(session, FILLER);
  expect(occurrences(omp.model.last.text, "Daily scratchpad. Today is")).toBe(1);
  expect(omp.model.last.text).toContain("- quokka\n\n- landed");
  await ask(session, "and on");
  expect(occurrences(omp.model.last.text, "Daily scratchpad. Today is")).toBe(1);
});

test("pi follows a session into its folder, and one resumed while off is never imported", async () => {
  const pi = await linked(Pi);
  const { box } = pi;
  const shop = await box.repository("shop");
  box.configure('[memory]\ntranscripts = true\ntranscript_hosts = ["pi"]\n');
  await pi.prompt("about the bilby", shop);
  const [transcript = ""] = new Bun.Glob("*/*.jsonl").scanSync({
    cwd: join(box.home, ".pi/agent/sessions"),
    absolute: true,
  });
  const resumeFromOutside = [...pi.program, "--session", transcript, "-p", "go on"];

  pi.model.will({ tool: "scratchpad_write", args: { content: "- landed" } });
  await box.run(resumeFromOutside);
  expect(box.readDay(TODAY)).toMatch(/## Project: shop\s+- landed/);

  box.env.DAILY_SCRATCHPAD_OFF = "1";
  await box.run(resumeFromOutside);
  delete box.env.DAILY_SCRATCHPAD_OFF;
  expect((await box.scratchpad("search", "bilby")).stdout).toBe("");
});
