import { expect, test } from "bun:test";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { occurrences } from "./harness/agent.ts";
import { Claude } from "./harness/agents/claude.ts";
import { Sandbox, TODAY, YESTERDAY } from "./harness/sandbox.ts";

const CONFIG = ".config/daily-scratchpad/config.toml";
const WEEK = "my notes/memory/weeks/2026-W11.md";
const NOTES = "- fixed ZAP-462 in src/auth.rs\n- Decided: keep the old cache\n- [ ] ship it\n";

function summary(line: number) {
  const statement = {
    lines: [line],
    part: "decided",
    quote: "keep the old cache",
    text: "It stays",
  };
  return { tool: "StructuredOutput", args: { summary: [statement], notes: [] }, inputTokens: 700 };
}

async function asProvider(): Promise<Claude> {
  const claude = new Claude(new Sandbox());
  claude.box.writeDay(YESTERDAY, NOTES);
  claude.box.writeDay(TODAY, "- quokka\n");
  await claude.link();
  claude.box.write(CONFIG, '[model]\nprovider = "claude"\n');
  return claude;
}

async function rollUp(box: Sandbox): Promise<string> {
  return JSON.parse((await box.scratchpad("rollup")).stdout).status;
}

function transcripts(box: Sandbox): string[] {
  if (!box.exists(".claude/projects")) return [];
  const files = readdirSync(join(box.home, ".claude/projects"), { recursive: true });
  return files.map(String).filter((file) => file.endsWith(".jsonl"));
}

test("Claude Code summarises a day with no hook, tool, upload or transcript", async () => {
  const { box, model } = await asProvider();
  box.write("private.txt", "wombat");
  box.writeDay(YESTERDAY, `${NOTES}- see @private.txt\n`);
  model.will(summary(2));

  expect(await rollUp(box)).toBe("rolled_up");
  expect(box.read(WEEK)).toContain("**Decided**\n- It stays (2026-03-13:2)");
  expect(model.requests[0]?.text).toContain("2: - Decided: keep the old cache");
  for (const { text, tools } of model.requests) {
    expect(tools).toEqual(["StructuredOutput"]);
    expect(text).not.toMatch(/quokka|wombat/);
  }
  expect(transcripts(box)).toEqual([]);
  const status = JSON.parse((await box.scratchpad("status", "--json")).stdout);
  expect(status.last_good_run.tokens_in).toBeGreaterThanOrEqual(700);
});

test("a wrong citation through Claude Code is asked about, and chatter is not saved", async () => {
  const { box, model } = await asProvider();
  model.will(summary(1), { text: "I added an entry." });

  expect(await rollUp(box)).toBe("rolled_up_unfolded");
  expect(model.last.text).toContain("a quote is not in the cited line");
  expect(box.read(WEEK)).toContain("weekly fold FAILED");
  expect(box.read(WEEK)).not.toMatch(/It stays|I added|Done\./);
});

test("Claude Code with no login puts the day off, and its words go to stderr", async () => {
  const { box, model } = await asProvider();
  delete box.env.ANTHROPIC_API_KEY;
  const { stdout, stderr } = await box.scratchpad("rollup");
  expect(JSON.parse(stdout).status).toBe("rolled_up_unfolded");
  expect(stderr).toMatch(/log ?in/i);
  expect(box.read(WEEK)).toContain("attempts=0 awaits=model");
  expect(model.requests).toEqual([]);
});

test("a real transcript becomes an episode of what was said, and nothing else", async () => {
  const claude = new Claude(new Sandbox());
  const { box, model } = claude;
  box.writeDay(TODAY, "- wombat\n");
  await claude.link();
  model.will({ tool: "scratchpad_read" }, { text: "Decided: round once, at checkout" });
  expect((await claude.prompt("why is the numbat total off?")).text).toContain("wombat");
  await claude.resume("/compact");
  await claude.resume("/scratchpad");
  await box.run([...claude.command("and the bilby total?", true), "--fork-session"]);
  expect(transcripts(box)).toHaveLength(2);

  // Claude Code stamps its records by the real clock.
  const inTwoDays = new Date(Date.now() + 2 * 86_400_000).toISOString();
  writeFileSync(box.env.DAILY_SCRATCHPAD_CLOCK_FILE ?? "", inTwoDays);
  box.write(CONFIG, "[memory]\ntranscripts = true\n");
  expect(await rollUp(box)).toBe("rolled_up");

  const all = (folder: string) => {
    const dir = join(box.pad, "memory", folder);
    return readdirSync(dir)
      .map((file) => box.read(join(dir, file)))
      .join("");
  };
  const said = all("episodes").match(/^> .*/gm) ?? [];
  expect(said.filter((line) => line !== "> Done.")).toEqual([
    "> why is the numbat total off?",
    "> Decided: round once, at checkout",
    "> /daily-scratchpad:scratchpad",
    "> and the bilby total?",
  ]);
  expect(occurrences(all("weeks"), "round once, at checkout")).toBe(1);
  const hits = JSON.parse((await box.scratchpad("search", "bilby", "--json")).stdout);
  expect(hits.map(({ path }: { path: string }) => path).join()).toContain("episodes");
});
