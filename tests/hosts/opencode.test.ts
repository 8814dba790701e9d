import { expect, test } from "bun:test";
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { occurrences } from "./harness/agent.ts";
import { CONTEXT_WINDOW } from "./harness/agents/omp.ts";
import { OpenCode } from "./harness/agents/opencode.ts";
import { Sandbox, TODAY, YESTERDAY } from "./harness/sandbox.ts";

const OPENING = "Daily scratchpad. Today is";
const COPIES = ".local/state/daily-scratchpad/conversations/opencode";
const IMPORT = '[memory]\ntranscripts = true\ntranscript_hosts = ["opencode"]\n';

async function linked(config = ""): Promise<OpenCode> {
  const opencode = new OpenCode(new Sandbox());
  opencode.box.configure(config);
  opencode.box.writeDay(TODAY, "- quokka\n");
  await opencode.link();
  return opencode;
}

function copies(box: Sandbox): string[] {
  return readdirSync(join(box.home, COPIES)).map((name) => join(box.home, COPIES, name));
}

function onlySession(box: Sandbox): string {
  const [opening = ""] = box.read(copies(box)[0] ?? "").split("\n");
  return JSON.parse(opening).id;
}

test("the block stands still until a compaction, and no title or subagent gets it", async () => {
  const opencode = await linked();
  const { box, model } = opencode;
  const task = { description: "look", prompt: "for the subagent", subagent_type: "general" };
  model.will(
    { tool: "scratchpad_write", args: { content: "- landed" } },
    { tool: "task", args: task },
    { text: "from the subagent" },
    { tool: "scratchpad_read", args: { date: "-9" }, inputTokens: CONTEXT_WINDOW - 1000 },
  );
  await opencode.prompt("hello");
  const [first, afterWrite, ofSubagent, , afterCompaction] = model.requests.map(({ text }) => text);
  expect(first).toContain("- quokka");
  expect(afterWrite).toStartWith(first ?? "");
  expect(ofSubagent).toContain("for the subagent");
  expect(ofSubagent).not.toContain(OPENING);
  expect(occurrences(afterCompaction ?? "", OPENING)).toBe(1);
  expect(afterCompaction).toContain("- quokka\n\n- landed");
  expect(model.bodies.find((body) => body.includes("title generator"))).not.toContain(OPENING);
  expect(copies(box)).toHaveLength(1);
});

test("only what was said is copied, once, also by a fork, and goes with its session", async () => {
  const opencode = await linked(IMPORT);
  const { box, model } = opencode;
  box.write("Documents/attached.txt", "in a file");
  const task = { description: "look", prompt: "for the subagent", subagent_type: "general" };
  model.will(
    { tool: "task", args: task },
    { text: "from the subagent" },
    ...Array(8).fill({ tool: "scratchpad_read" }),
    { tool: "scratchpad_read", inputTokens: CONTEXT_WINDOW - 1000 },
    { text: "one" },
  );
  await box.run(["opencode", "run", "first", "--file", "attached.txt"]);
  expect(model.requests[0]?.text).toContain("in a file");
  model.will({ text: "two" });
  await opencode.resume("second");
  const id = onlySession(box);
  const [copy = ""] = copies(box);
  expect(statSync(copy).mode & 0o777).toBe(0o600);
  expect(box.read(copy).trim().split("\n")).toHaveLength(5);

  model.will({ text: "three" });
  await box.run(["opencode", "run", "--session", id, "--fork", "third"]);
  await box.scratchpad("rollup");
  const folder = join(box.pad, "memory/episodes");
  const episodes = readdirSync(folder)
    .sort()
    .map((name) => box.read(join(folder, name)));
  expect(
    episodes
      .join("")
      .match(/(?<=^> ).*/gm)
      ?.join(" "),
  ).toBe("first one second two third three");

  await box.run(["opencode", "session", "delete", id]);
  expect(copies(box)).toHaveLength(1);
  expect(copies(box)).not.toContain(copy);
});

test("a private session that is resumed from another folder keeps its pad", async () => {
  const opencode = await linked(
    `${IMPORT}[projects.zenith]\npaths = ["~/Documents/zenith"]\ndir = "~/own pad"\n`,
  );
  const { box, model } = opencode;
  box.write(`own pad/${TODAY}.md`, "- dingo\n");
  await opencode.prompt("hello", await box.repository("zenith"));
  const written = Promise.withResolvers<void>();
  model.will(
    { tool: "scratchpad_write", args: { content: "- cassowary" } },
    { meanwhile: written.resolve },
  );
  // From another folder it does the work but never exits, also without plugins.
  const resume = ["opencode", "run", "--session", onlySession(box), "again"];
  box.start(resume, await box.repository("shop")).stdin.end();
  await written.promise;
  expect(model.last.text).toMatch(/- dingo[\s\S]*again/);
  expect(box.read(`own pad/${TODAY}.md`)).toContain("- cassowary");
  expect(box.readDay(TODAY)).toBe("- quokka\n");
});

test("/scratchpad brings a day from the hook, and a long read is cut by us alone", async () => {
  const opencode = await linked();
  const { box, model } = opencode;
  box.writeDay(YESTERDAY, "- wombat\n");
  box.writeDay("2026-03-01", "- x\n".repeat(3000));
  box.writeDay("2026-03-02", `- ${"界".repeat(99)}\n`.repeat(300));
  model.will(
    { tool: "scratchpad_read", args: { date: "2026-03-01" } },
    { tool: "scratchpad_read", args: { date: "2026-03-02" } },
  );
  await box.run(["opencode", "run", "--command", "scratchpad", "yesterday"]);
  expect(model.requests[0]?.text).toContain(await opencode.block("yesterday"));
  expect(occurrences(model.last.text, "49,000 bytes or 1,900 lines")).toBe(2);
  expect(model.last.text).not.toContain("output was truncated");

  await box.run(["opencode", "run", "--command", "scratchpad", "someday"]);
  expect(model.last.text).toMatch(/Tell the user.*YYYY-MM-DD/);
});

test("with the programs gone, a run without a screen says what to do", async () => {
  const opencode = await linked();
  rmSync(opencode.box.bin, { recursive: true });
  const { stderr } = await opencode.box.run(["opencode", "run", "hello"]);
  expect(stderr).toContain("Run `scratchpad doctor`");
});
