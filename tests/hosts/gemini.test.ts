import { expect, test } from "bun:test";
import { occurrences } from "./harness/agent.ts";
import { Gemini } from "./harness/agents/gemini.ts";
import { Sandbox, TODAY, YESTERDAY } from "./harness/sandbox.ts";

const OPENING = "Daily scratchpad. Today is";

test("/scratchpad hands its argument to the model as text, and a read may wait its turn", async () => {
  const box = new Sandbox();
  const gemini = new Gemini(box);
  box.writeDay(YESTERDAY, "- wombat\n");
  box.writeDay("2026-03-01", "- numbat\n");
  await gemini.link();
  const read = Promise.withResolvers<void>();
  gemini.model.will(
    { text: "Good morning." },
    { tool: "scratchpad_read", args: { date: "2026-03-01", wait_for_previous: true } },
    { meanwhile: read.resolve },
  );

  // Typed, once it is offered: -i may send its prompt before the commands load.
  const screen = box.startInTerminal([...gemini.program, "-i", "hello"]);
  await screen.shows("Good morning.");
  await screen.press("/scratchpad");
  await screen.shows("Show a day of the scratchpad");
  await screen.type(" $(touch x) !{touch x}");
  await read.promise;
  const { text, tools } = gemini.model.last;
  expect(text).toContain("- wombat");
  const [, tool] = text.match(/Call (\S+) with this `date`.*: \$\(touch x\) !\{touch x\}/) ?? [];
  expect(tools).toContain(tool ?? "the command's prompt is missing");
  expect(box.exists("Documents/x")).toBe(false);
  expect(text).toContain("- numbat");
});

test("an @path in a note does not upload that file", async () => {
  const box = new Sandbox();
  const gemini = new Gemini(box);
  box.write("Documents/named.txt", "named in the prompt");
  box.write("Documents/noted.txt", "named in a note");
  box.writeDay(TODAY, "- see @noted.txt\n");
  await gemini.link();

  const { text } = await gemini.prompt("look at @named.txt");
  expect(text).toContain("named in the prompt");
  expect(text).toContain("- see @noted.txt");
  expect(text).not.toContain("named in a note");
});

test("-p runs a slash command, and a resume remembers every prompt", async () => {
  const box = new Sandbox();
  const gemini = new Gemini(box);
  box.write(".gemini/commands/review.toml", 'prompt = "Look closely at {{args}}"\n');
  box.writeDay(TODAY, "- quokka\n");
  await gemini.link();

  expect((await gemini.prompt("/review cart.rs")).text).toMatch(/closely at cart.rs[\s\S]*quokka/);
  await gemini.resume("second prompt");
  const { text } = await gemini.resume("third prompt");
  expect(text).toMatch(/closely at cart.rs[\s\S]*second prompt[\s\S]*third prompt/);
  expect(occurrences(text, OPENING)).toBe(1);
});

test("a session has one block, and a new one after /clear", async () => {
  const box = new Sandbox();
  const gemini = new Gemini(box);
  box.writeDay(TODAY, "- quokka\n");
  await gemini.link();
  const screen = box.startInTerminal([...gemini.program, "-i", "hello"]);
  const ask = async (answer: string, typed?: string): Promise<string> => {
    gemini.model.will({ text: answer });
    if (typed) await screen.type(typed);
    await screen.shows(answer);
    expect(occurrences(gemini.model.last.text, OPENING)).toBe(1);
    return gemini.model.last.text;
  };
  await ask("First.");
  box.writeDay(TODAY, "- numbat\n");
  expect(await ask("Second.", "again")).toContain("- quokka");

  box.writeDay(TODAY, "- wombat\n");
  await screen.type("/clear");
  expect(await ask("Third.", "anew")).toContain("- wombat");
});
