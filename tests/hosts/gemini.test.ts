import { expect, test } from "bun:test";
import { Gemini } from "./harness/agents/gemini.ts";
import { Sandbox, TODAY, YESTERDAY } from "./harness/sandbox.ts";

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

  // Typed, once it is offered: -p puts the block before the slash, and -i may send its prompt before the commands load.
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
  expect(box.exists("project/x")).toBe(false);
  expect(text).toContain("- numbat");
});

test("an @path in a note does not upload that file", async () => {
  const box = new Sandbox();
  const gemini = new Gemini(box);
  box.write("project/named.txt", "named in the prompt");
  box.write("project/noted.txt", "named in a note");
  box.writeDay(TODAY, "- see @noted.txt\n");
  await gemini.link();

  const { text } = await gemini.prompt("look at @named.txt");
  expect(text).toContain("named in the prompt");
  expect(text).toContain("@noted.txt");
  expect(text).not.toContain("named in a note");
});
