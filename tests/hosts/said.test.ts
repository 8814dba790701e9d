// What was really said, as the real hosts store it: the next conversation is handed those words.

import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { type Agent, occurrences } from "./harness/agent.ts";
import { Claude } from "./harness/agents/claude.ts";
import { Codex } from "./harness/agents/codex.ts";
import { Omp } from "./harness/agents/omp.ts";
import { OPENCODE_CONFIG, OpenCode } from "./harness/agents/opencode.ts";
import { Pi } from "./harness/agents/pi.ts";
import { Dialogue } from "./harness/dialogue.ts";
import { Sandbox } from "./harness/sandbox.ts";
import { until } from "./harness/until.ts";

const OPTIONS = [
  { label: "SQLite", description: "a file" },
  { label: "Postgres", description: "a server" },
];
const QUESTION = { header: "Store", question: "Which store?", options: OPTIONS };

async function linked<Host extends Agent>(agent: Host): Promise<Host> {
  await agent.link();
  return agent;
}

/** Starts a new conversation, and gives the handover that the model was sent. */
async function handed(agent: Agent, ...prompts: string[]): Promise<string | undefined> {
  await agent.box.run([...agent.command(prompts[0] ?? "go on", false), ...prompts.slice(1)]);
  return agent.model.last.text.match(/<handover>\n(.*?)\n<\/handover>/s)?.[1];
}

test("Claude Code: a command, an answer, a plan and the open steps", async () => {
  const claude = await linked(new Claude(new Sandbox()));
  const { box, model } = claude;
  box.env.CLAUDE_CODE_ENABLE_TODO_TOOLS = "1";
  box.write(".claude/commands/audit.md", "Look for a wombat in $ARGUMENTS");
  const writePlan = () => {
    box.write(model.last.text.match(/\.claude\/plans\/[\w-]+\.md/)?.[0] ?? "", "1. Round once");
  };
  model.will(
    { tool: "TaskCreate", args: { subject: "read it", description: "all" } },
    { tool: "TaskCreate", args: { subject: "add tests", description: "some" } },
    { tool: "TaskUpdate", args: { taskId: "1", status: "completed" } },
    { tool: "AskUserQuestion", args: { questions: [{ ...QUESTION, multiSelect: false }] } },
    { tool: "EnterPlanMode" },
    { tool: "ExitPlanMode", meanwhile: writePlan },
  );
  const streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
  const session = new Dialogue(
    box.start(["claude", "-p", ...streams, "--permission-prompt-tool", "stdio"]),
  );
  session.send({ type: "user", message: { role: "user", content: "/audit cart.rs" } });
  for (const added of [{ answers: { "Which store?": "SQLite" } }, {}]) {
    type Asked = { request_id: string; request: { input: object } };
    const { request_id, request } = await session.receive<Asked>({ type: "control_request" });
    const response = { behavior: "allow", updatedInput: { ...request.input, ...added } };
    session.send({
      type: "control_response",
      response: { subtype: "success", request_id, response },
    });
  }
  await session.receive({ type: "result" });
  for (const content of ["/cost", "/compact"]) {
    session.send({ type: "user", message: { role: "user", content } });
    await session.receive({ type: "result" });
  }
  await session.end();

  expect(await handed(claude)).toBe(
    "Person: /audit cart.rs\nPerson: Which store? → SQLite\nAgent: 1. Round once\n\nDone.\n" +
      "Open steps: add tests",
  );
});

test("Claude Code: words typed to refuse a tool call", async () => {
  const claude = await linked(new Claude(new Sandbox()));
  const { box, model } = claude;
  const known = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ["dummy"] },
    projects: { [box.project]: { hasTrustDialogAccepted: true } },
  };
  box.write(".claude.json", JSON.stringify({ ...JSON.parse(box.read(".claude.json")), ...known }));
  model.will({ tool: "Bash", args: { command: "rm -r build" } }, { text: "Kept." });
  const screen = box.startInTerminal(["claude", "--permission-mode", "default", "clean the build"]);
  await screen.shows("proceed?");
  // Up goes round to "No", and Tab opens its field.
  await screen.press("\x1b[A");
  await screen.press("\t");
  await screen.type("keep the cache");
  await screen.shows("Kept.");
  screen.child.kill();
  await screen.child.exited;

  expect(await handed(claude)).toBe(
    "Person: clean the build\nPerson: keep the cache\nAgent: Kept.",
  );
});

test("Claude Code: a turn that was rewound", async () => {
  const claude = await linked(new Claude(new Sandbox()));
  const { box, model } = claude;
  model.will({ text: "Fixed." }, { text: "Dropped." }, { text: "Welcome." });
  const json = ["--output-format", "stream-json", "--verbose"];
  const { stdout } = await box.run([...claude.command("fix the cart", false), ...json]);
  const lines = stdout.trim().split("\n");
  const fixed = lines.map((line) => JSON.parse(line)).findLast(({ type }) => type === "assistant");
  await claude.resume("drop the table");
  const back = ["--resume", fixed.session_id, "--resume-session-at", fixed.uuid];
  await box.run([...claude.command("thanks", false), ...back]);

  expect(await handed(claude)).toBe(
    "Person: fix the cart\nAgent: Fixed.\nPerson: thanks\nAgent: Welcome.",
  );
});

test("Codex: an answer and a plan, after a rewind and from the archive", async () => {
  const codex = await linked(new Codex(new Sandbox()));
  const { box, model } = codex;
  const session = new Dialogue(
    box.start(["codex", "app-server", "-c", "tools.update_plan.enabled=true"]),
  );
  const call = async (method: string, params: object) => {
    type Made = { result: Record<"thread" | "turn", { id: string }> };
    session.send({ id: method, method, params });
    return (await session.receive<Made>({ id: method })).result;
  };
  const clientInfo = { name: "test", version: "1" };
  await call("initialize", { clientInfo, capabilities: { experimentalApi: true } });
  session.send({ method: "initialized" });
  const threadId = (await call("thread/start", { cwd: box.project })).thread.id;
  const say = (text: string, mode: string) => {
    const collaborationMode = { mode, settings: { model: "mock" } };
    return call("turn/start", { threadId, input: [{ type: "text", text }], collaborationMode });
  };
  model.will(
    { tool: "update_plan", args: { plan: [{ step: "add tests", status: "pending" }] } },
    { text: "Fixed." },
    { tool: "request_user_input", args: { questions: [{ ...QUESTION, id: "store" }] } },
    { text: "Like so.\n<proposed_plan>\n1. Round once\n</proposed_plan>\n" },
  );
  await say("fix the cart", "default");
  await session.receive({ method: "turn/completed" });
  await say("plan the store", "plan");
  const { id } = await session.receive({ method: "item/tool/requestUserInput" });
  session.send({ id, result: { answers: { store: { answers: ["SQLite"] } } } });
  await session.receive({ method: "turn/completed" });
  const { turn } = await say("drop the table", "default");
  await session.receive({ method: "turn/completed" });
  await call("thread/revert", { threadId, beforeTurnId: turn.id });
  await call("thread/archive", { threadId });
  await session.end();

  expect(box.exists(".codex/archived_sessions")).toBe(true);
  expect(await handed(codex)).toBe(
    "Person: plan the store\nPerson: Which store? → SQLite\nAgent: 1. Round once\n\nLike so.\n" +
      "Open steps: add tests",
  );
});

test("pi: an attached file and a skill", async () => {
  const pi = await linked(new Pi(new Sandbox()));
  pi.box.write(`${pi.box.project}/a.txt`, "a wombat");
  pi.box.write(".pi/agent/skills/ship/SKILL.md", "---\ndescription: Ships\n---\nMind the numbat.");
  await handed(pi, "@a.txt", "explain it");
  expect(pi.model.last.text).toContain("a wombat");

  expect(await handed(pi, "/skill:ship version 2")).toBe("Person: explain it\nAgent: Done.");
  expect(pi.model.last.text).toContain("Mind the numbat.");
  expect(await handed(pi)).toBe("Person: /skill:ship version 2\nAgent: Done.");
});

test("omp: an attached file and the open steps", async () => {
  const omp = await linked(new Omp(new Sandbox()));
  omp.box.write(`${omp.box.project}/a.txt`, "a wombat");
  const list = [{ phase: "Cart", items: ["add tests"] }];
  omp.model.will({ tool: "todo", args: { op: "init", list } });
  await handed(omp, "@a.txt", "mend it");
  expect(omp.model.last.text).toContain("a wombat");

  expect(await handed(omp)).toBe("Person: mend it\nAgent: Done.\nOpen steps: add tests");
});

test("OpenCode: commands, an answer, a refusal and the open steps, after undo and redo", async () => {
  const opencode = await linked(new OpenCode(new Sandbox()));
  const { box, model } = opencode;
  const command = {
    audit: { template: "Look for a numbat in $ARGUMENTS" },
    delegate: { template: "Look for a bilby in $ARGUMENTS", subtask: true },
  };
  const config = { ...JSON.parse(box.read(OPENCODE_CONFIG)), command, permission: { bash: "ask" } };
  box.write(OPENCODE_CONFIG, JSON.stringify(config));
  box.write("a.txt", "a wombat");
  let url = "";
  const serve = async () => {
    const server = box.start(["opencode", "serve", "--hostname", "127.0.0.1", "--port", "0"]);
    for await (const chunk of server.stdout.values({ preventCancel: true })) {
      url = /http:\/\/127\.0\.0\.1:\d+/.exec(Buffer.from(chunk).toString())?.[0] ?? "";
      if (url) break;
    }
    return server;
  };
  const server = await serve();
  const post = async (path: string, body: object = {}) => {
    const headers = { "content-type": "application/json" };
    const reply = await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) });
    expect(reply.status).toBe(200);
    return (await reply.json()) as { id: string; info: { parentID: string } };
  };
  const reply = async (kind: string, body: object) => {
    for (;;) {
      const [asked] = (await (await fetch(`${url}/${kind}`)).json()) as { id: string }[];
      if (asked) return post(`/${kind}/${asked.id}/reply`, body);
      await Bun.sleep(100);
    }
  };
  const start = async () => `/session/${(await post("/session")).id}`;
  const say = (session: string, text: string) =>
    post(`${session}/message`, { parts: [{ type: "text", text }] });
  const handedNext = async () => {
    const next = await start();
    await say(next, "go on");
    await fetch(url + next, { method: "DELETE" });
    return model.last.text.match(/<handover>\n(.*?)\n<\/handover>/s)?.[1];
  };

  const todos = [
    { content: "read it", status: "completed", priority: "low" },
    { content: "add tests", status: "pending", priority: "low" },
  ];
  model.will(
    { tool: "todowrite", args: { todos } },
    { tool: "question", args: { questions: [QUESTION] } },
    { tool: "bash", args: { command: "rm -r build", description: "cleans" } },
    { text: "Kept." },
    { text: "Dropped." },
  );
  const session = await start();
  const audit = post(`${session}/command`, { command: "audit", arguments: "@~/a.txt" });
  await reply("question", { answers: [["SQLite"]] });
  await reply("permission", { reply: "reject", message: "keep the cache" });
  await audit;
  expect(model.last.text).toContain("a numbat");
  expect(model.last.text).toContain("a wombat");
  const dropped = await say(session, "drop the table");
  // OpenCode answers before its plugins have heard of the change.
  const copies = `${box.home}/.local/state/daily-scratchpad/conversations/opencode`;
  const copy = `${copies}/${readdirSync(copies)[0]}`;
  const rewind = async (action: string, body?: object) => {
    const count = () => occurrences(box.read(copy), '"rewind"');
    const before = count();
    await post(`${session}/${action}`, body);
    await until(
      () => count() > before,
      10_000,
      () => box.read(copy),
    );
  };
  const undo = () => rewind("revert", { messageID: dropped.info.parentID });
  await undo();
  expect(await handedNext()).toBe(
    "Person: /audit @~/a.txt\nPerson: Which store? → SQLite\n\nkeep the cache\nAgent: Kept.\n" +
      "Open steps: add tests",
  );

  await rewind("unrevert");
  expect(await handedNext()).toStartWith("Person: drop the table\nAgent: Dropped.");

  server.kill();
  await server.exited;
  await serve();
  await undo();
  await post(`${session}/command`, { command: "delegate", arguments: "cart.rs" });
  expect(await handedNext()).toBe("Person: /delegate cart.rs\nAgent: Done.\nOpen steps: add tests");
});
