import { expect, test } from "bun:test";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { occurrences } from "./harness/agent.ts";
import { Copilot } from "./harness/agents/copilot.ts";
import { Sandbox, TODAY } from "./harness/sandbox.ts";
import { until } from "./harness/until.ts";

const OPENING = "Daily scratchpad. Today is";
const CONFIG = `[memory]
transcripts = true
transcript_hosts = ["copilot"]
[projects.zenith]
paths = ["~/Documents/zenith"]
dir = "~/own pad"
`;

async function linked(): Promise<Copilot> {
  const copilot = new Copilot(new Sandbox());
  copilot.box.env.COPILOT_HOME = join(copilot.box.home, "moved");
  copilot.box.configure(CONFIG);
  copilot.box.writeDay(TODAY, "- quokka\n");
  copilot.box.write(`own pad/${TODAY}.md`, "- dingo\n");
  await copilot.link();
  return copilot;
}

/** Waits for the session's transcript to show a step. The screen is drawn in scattered pieces. */
async function recorded(box: Sandbox, step: RegExp): Promise<void> {
  const transcripts = new Bun.Glob("moved/session-state/*/events.jsonl");
  const isRecorded = (): boolean =>
    [...transcripts.scanSync(box.home)].some((path) => step.test(box.read(path)));
  await until(isRecorded, 90_000, () => `${step} was not recorded`);
}

test("a private session that is resumed from another folder keeps its pad", async () => {
  const copilot = await linked();
  const { box, model } = copilot;
  await copilot.prompt("hello", await box.repository("zenith"));
  const id = readdirSync(join(box.home, "moved/session-state")).find((name) => name[0] !== ".");
  model.will({ tool: "scratchpad_write", args: { content: "- cassowary" } });
  await box.run(
    [...copilot.command("again", false), `--resume=${id}`],
    await box.repository("shop"),
  );
  expect(model.last.text).toMatch(/- dingo[\s\S]*again/);
  expect(box.read(`own pad/${TODAY}.md`)).toContain("- cassowary");
  expect(box.readDay(TODAY)).toBe("- quokka\n");
});

test("after /cd and after /compact, the next prompt has the block of the pad that is written", async () => {
  const { box, model } = await linked();
  const zenith = await box.repository("zenith");
  box.write("moved/config.json", JSON.stringify({ trustedFolders: [box.project, zenith] }));
  const screen = box.startInTerminal(["copilot", "--allow-all", "-i", "first"]);
  await recorded(box, /"Done\."[\s\S]*turn_end/);
  expect(occurrences(model.last.text, OPENING)).toBe(1);

  await screen.type(`/cd ${zenith}`);
  await recorded(box, /session.context_changed.*zenith/);
  model.will({ tool: "scratchpad_write", args: { content: "- cassowary" } }, { text: "Noted." });
  await screen.type("second");
  await recorded(box, /"Noted\."[\s\S]*turn_end/);
  expect(model.last.text).toMatch(/second[\s\S]*- dingo/);
  expect(box.read(`own pad/${TODAY}.md`)).toContain("- cassowary");
  expect(box.readDay(TODAY)).toBe("- quokka\n");

  await screen.type("/compact");
  await recorded(box, /session.compaction_complete/);
  model.will({ text: "Shown." });
  await screen.type("/daily-scratchpad:scratchpad -1");
  await recorded(box, /"Shown\."/);
  expect(occurrences(model.last.text, OPENING)).toBe(1);
  expect(model.last.text).toMatch(/- cassowary[\s\S]*- dingo/);
  const [, tool] = model.last.text.match(/Call (\S+) with this `date`.*: -1/) ?? [];
  expect(model.last.tools).toContain(tool ?? "the command's prompt is missing");
  // It has had two pads.
  expect((await box.scratchpad("last", "--project", "all", "--json")).stdout).toBe("[]\n");
});

test("after /cd out of a private project a write is refused, until /new", async () => {
  const { box, model } = await linked();
  const [zenith, shop] = [await box.repository("zenith"), await box.repository("shop")];
  box.write("moved/config.json", JSON.stringify({ trustedFolders: [box.project, zenith, shop] }));
  const screen = box.startInTerminal(["copilot", "--allow-all", "-i", "first"], zenith);
  await recorded(box, /"Done\."[\s\S]*turn_end/);
  await screen.type(`/cd ${shop}`);
  await recorded(box, /session.context_changed.*shop/);
  model.will({ tool: "scratchpad_write", args: { content: "- dingo" } }, { text: "Tried." });
  await screen.type("second");
  await recorded(box, /"Tried\."[\s\S]*turn_end/);
  expect(model.last.text).toContain("start a new conversation");

  await screen.type("/new");
  model.will({ tool: "scratchpad_write", args: { content: "- wallaby" } }, { text: "Noted." });
  await screen.type("third");
  await recorded(box, /"Noted\."/);
  expect(box.readDay(TODAY)).toContain("- wallaby");
  expect(box.readDay(TODAY)).not.toContain("dingo");
});

test("only what was said is read, a long read is cut by us alone, and a warning is shown", async () => {
  const copilot = await linked();
  const { box, model } = copilot;
  box.writeDay("2026-03-02", `- ${"界".repeat(99)}\n`.repeat(100));
  const task = { name: "look", description: "look", agent_type: "general-purpose", mode: "sync" };
  model.will(
    { tool: "task", args: { ...task, prompt: "for the subagent" } },
    { text: "from the subagent" },
    { tool: "scratchpad_read", args: { date: "2026-03-02" } },
    { text: "one" },
  );
  await copilot.prompt("first");
  expect(model.requests[1]?.text).toContain("for the subagent");
  expect(model.requests[1]?.text).not.toContain(OPENING);
  expect(model.last.text).toMatch(/(- 界{99}\n){60}[\s\S]*limited to 19,000 bytes/);

  await box.scratchpad("rollup");
  const folder = join(box.pad, "memory/episodes");
  const episodes = readdirSync(folder)
    .sort()
    .map((name) => box.read(join(folder, name)));
  expect(episodes.join("").match(/(?<=^> ).*/gm)).toEqual(["first", "one"]);
  const [last] = JSON.parse((await box.scratchpad("last", "--json")).stdout);
  expect(last).toMatchObject({ host: "copilot", headless: true, answer: "one" });

  box.configure("dri = 1");
  const { stdout, stderr } = await box.run(copilot.command("hello", false));
  expect(stdout + stderr).toContain("today's notes could not be loaded");
});

test("a link that was removed can be made again, and one that was turned off stays off", async () => {
  const copilot = await linked();
  const { box } = copilot;
  await box.scratchpad("unlink");
  await copilot.link();
  expect((await copilot.prompt("hello")).text).toContain("- quokka");
  await box.run(["copilot", "plugin", "disable", "daily-scratchpad@daily-scratchpad"]);
  await copilot.link();
  expect((await box.doctor()).stdout).toContain("linked, but turned off");
});

test("with the programs gone, the user is told what to run", async () => {
  const copilot = await linked();
  rmSync(copilot.box.bin, { recursive: true });
  const { stdout, stderr } = await copilot.box.run(copilot.command("hello", false));
  expect(stdout + stderr).toContain("its programs were moved or removed");
});
