// From an agent's line to a lasting note, through a correction on the page, and back to the agent.

import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Claude } from "./harness/agents/claude.ts";
import { Sandbox, TODAY } from "./harness/sandbox.ts";

const CONFIG = '[memory]\nenabled = true\n[model]\nprovider = "claude"\n';
const LINES = ["- staging moved to a new cluster", "- fixed the cart", "- it is in Frankfurt"];
const NOTE = "The staging cluster is in Frankfurt";
const CORRECTED = "The staging cluster is in Dublin";

/** The page as a browser uses it: signed in by the link, following links and sending its forms. */
class Visitor {
  private constructor(
    private readonly origin: string,
    /** The path under which the cookie counts. */
    private readonly root: string,
    private readonly cookie: string,
  ) {}

  static async of(box: Sandbox): Promise<Visitor> {
    const server = box.start([join(box.bin, "scratchpad"), "serve", "--port", "0"]);
    const { value } = await server.stdout.getReader().read();
    const link = new TextDecoder().decode(value).trim();
    const { headers } = await fetch(link, { redirect: "manual" });
    const root = headers.get("location")?.replace(/\/$/, "") ?? "";
    return new Visitor(new URL(link).origin, root, headers.get("set-cookie")?.split(";")[0] ?? "");
  }

  private url(path: string): string {
    return this.origin + (path.startsWith(this.root) ? path : this.root + path);
  }

  /** That attribute, or else the text, of each element of the page that `selector` matches. */
  async read(path: string, selector: string, attribute?: string): Promise<string[]> {
    const page = await fetch(this.url(path), { headers: { cookie: this.cookie } });
    expect(page.status).toBe(200);
    const found: string[] = [];
    const reader = new HTMLRewriter().on(selector, {
      element: (it) => void found.push(attribute ? (it.getAttribute(attribute) ?? "") : ""),
      text: ({ text }) => void (attribute || found.push(`${found.pop()}${text}`)),
    });
    await reader.transform(page).text();
    return found.map((html) => html.replaceAll("&quot;", '"').replaceAll("&amp;", "&"));
  }

  async submit(path: string, form: string, fields: object): Promise<void> {
    const [action = ""] = await this.read(path, form, "action");
    const [fixed = ""] = await this.read(path, form, "data-fixed");
    const answer = await fetch(this.url(action), {
      method: "POST",
      headers: { cookie: this.cookie, origin: this.origin },
      body: JSON.stringify({ ...JSON.parse(fixed), ...fields }),
    });
    expect(answer.status).toBe(200);
  }
}

test("what an agent wrote becomes a note, is corrected on the page, and starts the next agent", async () => {
  const claude = new Claude(new Sandbox());
  const { box, model } = claude;
  const shop = await box.repository("shop");
  await claude.link();
  box.configure(CONFIG);
  model.will(...LINES.map((content) => ({ tool: "scratchpad_write", args: { content } })));
  await claude.prompt("note what we did", shop);
  const numbers = LINES.map((line) => box.readDay(TODAY).split("\n").indexOf(line) + 1);
  expect(numbers).toEqual([3, 5, 7]);

  writeFileSync(box.env.DAILY_SCRATCHPAD_CLOCK_FILE ?? "", "2026-03-15T18:00:00Z");
  const claim = { lines: [3, 7], quote: "staging moved to a new cluster", text: NOTE };
  const note = { ...claim, action: "add", ids: [], section: "knowledge/technical", topic: "" };
  const night = { summary: [{ ...claim, part: "worked_on" }], notes: [note] };
  model.will({ tool: "StructuredOutput", args: night });
  expect(JSON.parse((await box.scratchpad("rollup")).stdout).status).toBe("rolled_up");
  expect((await claude.prompt("where is staging?", shop)).text).toContain(`- ${NOTE}\n`);

  const visitor = await Visitor.of(box);
  const [path = ""] = await visitor.read("/projects?project=shop", "#knowledge .notes a", "href");
  const citations = await visitor.read(path, ".evidence a", "href");
  const marked = await Promise.all(citations.map((link) => visitor.read(link, "mark")));
  expect(marked).toEqual([["staging moved to a new cluster"], ["it is in Frankfurt"]]);
  await visitor.submit(path, 'form[action$="/edit"]', { text: CORRECTED });

  const next = (await claude.prompt("and now?", shop)).text;
  expect(next.match(/<knowledge>\n(.*)\n<\/knowledge>/s)?.[1]).toBe(`- ${CORRECTED}`);
  const [shown = ""] = await visitor.read("/projects?project=shop", "pre.block");
  expect(shown).toContain("branch main");
  // By now the page's block has the handover of that last prompt.
  const block = shown.replaceAll("&lt;", "<").replaceAll("&gt;", ">");
  const handover = /^The last conversation here[\s\S]*?<\/handover>\n/m;
  expect(next.replace(handover, "")).toContain(block.replace(handover, ""));
});
