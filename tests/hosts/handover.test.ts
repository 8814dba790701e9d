// The handover with no setting, on real hosts.

import { expect, test } from "bun:test";
import { Claude } from "./harness/agents/claude.ts";
import { Codex } from "./harness/agents/codex.ts";
import { Sandbox } from "./harness/sandbox.ts";

test("each host is told of its own conversation from before the install, and no other's", async () => {
  const box = new Sandbox();
  const agents = [new Claude(box), new Codex(box)];
  const [shop, client] = [await box.repository("shop"), await box.repository("zenith")];
  for (const agent of agents) await agent.prompt(`feed the quokka of ${agent.name}`, shop);
  await agents[0]?.prompt("hide the dingo", client);
  box.configure('[projects.zenith]\npaths = ["~/project/zenith"]\ndir = "~/own pad"\n');
  for (const agent of agents) await agent.link();

  for (const agent of agents) {
    agent.model.will({ tool: "scratchpad_read" });
    const earlier = agent.model.bodies.length;
    const { text } = await agent.prompt("go on", shop);
    expect(text).toContain(`Person: feed the quokka of ${agent.name}`);
    const sent = agent.model.bodies.slice(earlier).join();
    expect(new Set(sent.match(/quokka of \w+|dingo/g))).toEqual(
      new Set([`quokka of ${agent.name}`]),
    );
  }
});

test("a conversation follows a switch of branch, which Claude Code does not note", async () => {
  const box = new Sandbox();
  const agent = new Claude(box);
  const shop = await box.repository("shop");
  await agent.link();
  const switchTo = async (...args: string[]) => {
    await box.git(shop, "switch", ...args);
    // Git's log has whole seconds.
    await Bun.sleep(1100);
  };
  agent.model.will({ meanwhile: () => switchTo("-c", "fix/cart"), tool: "scratchpad_read" });
  await agent.prompt("feed the quokka", shop);
  await switchTo("main");
  expect((await agent.prompt("tidy up", shop)).text).not.toContain("quokka");
  await box.git(shop, "switch", "fix/cart");
  expect((await agent.prompt("go on", shop)).text).toMatch(
    /fix\/cart.*\n.*\nPerson: feed the quokka/,
  );
});

test("a conversation that Claude Code took into a worktree is handed over only there", async () => {
  const box = new Sandbox();
  const claude = new Claude(box);
  const shop = await box.repository("shop");
  await claude.link();
  claude.model.will({ tool: "EnterWorktree", args: { name: "cart" } });
  await claude.prompt("feed the quokka", shop);
  expect((await claude.prompt("tidy up", shop)).text).not.toContain("quokka");
  const { text } = await claude.prompt("go on", `${shop}/.claude/worktrees/cart`);
  expect(text).toMatch(/worktree-cart.*\n.*\nPerson: feed the quokka/);
});
