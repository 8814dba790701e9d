// A browser sends its cookies for 127.0.0.1 to every port there.

import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, TODAY, test } from "./harness/pad";

/** Another local server, such as a project's own. It keeps the headers that it is sent. */
async function neighbour() {
  const received: IncomingHttpHeaders[] = [];
  const server = createServer((request, response) => {
    received.push(request.headers);
    response.writeHead(200, { "content-type": "text/html", "set-cookie": "theirs=1" });
    response.end("<h1>Neighbour</h1>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, received };
}

test("another port receives nothing of the sign-in", async ({ context, pad, link }) => {
  const { origin, received } = await neighbour();
  pad.putDay(TODAY, `- see [the preview](${origin}/preview)\n`);
  const page = await context.newPage();
  await page.goto(link);
  const href = await page.getByRole("link", { name: "the preview" }).getAttribute("href");
  await page.evaluate((address) => location.assign(address ?? ""), href);
  await expect(page.getByRole("heading")).toHaveText("Neighbour");
  for (const path of ["/", "/api/v1/status", "/~/", "/~other/"]) await page.goto(origin + path);

  expect(new Set(received.map(({ cookie }) => cookie))).toEqual(new Set([undefined, "theirs=1"]));
  expect(JSON.stringify(received)).not.toContain(new URL(link).host);
  expect(await page.evaluate(() => localStorage.length)).toBe(0);

  await page.goto(`${new URL(link).origin}/day/${TODAY}`);
  await expect(page.locator("#day li")).toHaveText("see the preview");
});

test("signing in removes a cookie that holds the token", async ({ context, link }) => {
  const { origin, received } = await neighbour();
  const { port, searchParams } = new URL(link);
  const value = searchParams.get("token") ?? "";
  await context.addCookies([{ name: `scratchpad-${port}`, value, url: `${origin}/` }]);
  const page = await context.newPage();
  await page.goto(origin);
  expect(received.splice(0)[0]?.cookie).toContain(value);
  await page.goto(link);
  received.length = 0;
  await page.goto(origin);
  expect(received[0]?.cookie).toBe("theirs=1");
});
