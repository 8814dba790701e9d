import { at, expect, TODAY, test } from "./harness/pad";

test("a box ticks its own line, and the history undoes it", async ({ page, pad }) => {
  pad.putDay(TODAY, "- [ ] same\r\n- [ ] same\r\n- TODO other\r\n");
  await page.reload();
  await page.getByRole("checkbox", { name: "same" }).nth(1).check();
  await expect.poll(() => pad.day(TODAY)).toBe("- [ ] same\r\n- [x] same\r\n- TODO other\r\n");
  await page.getByRole("checkbox", { name: "other" }).check();
  await expect(page.locator("#history details")).toHaveCount(2);
  expect(pad.day(TODAY)).toBe("- [ ] same\r\n- [x] same\r\n- DONE other\r\n");

  await page.locator("#history summary").last().click();
  await expect(page.locator("#history details[open] ins")).toHaveText("- [x] same");
  await page.getByRole("button", { name: "Undo this and all after it" }).click();
  await expect(page.locator("#day :checked")).toHaveCount(0);
  expect(pad.day(TODAY)).toBe("- [ ] same\r\n- [ ] same\r\n- TODO other\r\n");
});

test("an open item shows its age, and is ticked where it last stood", async ({ page, pad }) => {
  pad.putDay("2026-04-29", "- [ ] ship\n");
  pad.putDay("2026-05-01", "- a note\n- [ ] Ship\n");
  await page.reload();
  await expect(page.locator("#open li")).toHaveText(/^ship5 d⋯/);
  await page.locator("#open").getByRole("checkbox").click();
  await expect(page.locator("#open")).toContainText("Nothing is left over.");
  expect(pad.day("2026-05-01")).toBe(`- a note\n- [x] Ship (done ${TODAY})\n`);
});

test("a double click ticks one item, and the tick can be taken back @chromium", async ({
  page,
  pad,
}) => {
  pad.putDay("2026-05-01", "- [ ] aaa\n- [ ] bbb\n");
  await page.reload();
  await page.getByRole("checkbox", { name: "aaa" }).click();
  await expect(page.locator("#open li")).toHaveCount(1);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(page.getByRole("checkbox", { name: "bbb" })).not.toBeChecked();
  await expect(page.locator("#toast")).toContainText('Ticked "aaa"');
  await page.locator("#toast").getByRole("button", { name: "Undo" }).click();
  await expect(page.locator("#open li")).toHaveCount(2);
  expect(pad.day("2026-05-01")).toBe("- [ ] aaa\n- [ ] bbb\n");
});

test("quick ticks and quick lines all land, once and in order", async ({ page, pad }) => {
  const numbers = [1, 2, 3, 4, 5, 6];
  const list = (box: string) => numbers.map((number) => `- ${box} task ${number}\n`).join("");
  pad.putDay(TODAY, list("[ ]"));
  await page.reload();
  const boxes = await page.locator("#day input").all();
  for (const { x, y } of await Promise.all(boxes.map((box) => box.boundingBox()))) {
    await page.mouse.click(x + 5, y + 5, { delay: 90 });
  }
  await expect.poll(() => pad.day(TODAY)).toBe(list("[x]"));
  await page.getByRole("textbox").focus();
  await page.keyboard.type("a\nb\nc\n");
  await expect.poll(() => pad.day(TODAY)).toBe(`${list("[x]")}\na\n\nb\n\nc\n`);
});

test("the focus stays with its task when a line is added above", async ({ page, pad }) => {
  pad.putDay(TODAY, "- [ ] x\n- [ ] y\n");
  await page.reload();
  await page.getByRole("checkbox", { name: "y" }).focus();
  pad.putDay(TODAY, "- [ ] new\n- [ ] x\n- [ ] y\n");
  await expect(page.locator("#day li")).toHaveCount(3);
  await page.keyboard.press("Space");
  await expect.poll(() => pad.day(TODAY)).toBe("- [ ] new\n- [ ] x\n- [x] y\n");
});

test("a tick from an outdated page is refused", async ({ page, pad }) => {
  pad.putDay(TODAY, "- [ ] one\n- [ ] two\n");
  await page.reload();
  // The page does not change under a pressed button.
  await page.getByRole("checkbox", { name: "one" }).hover();
  await page.mouse.down();
  pad.putDay(TODAY, "- [ ] zero\n- [ ] one\n- [ ] two\n");
  await page.mouse.up();
  await expect(page.locator("#toast")).toContainText("has changed since you saw it");
  await expect(page.locator("#day li")).toHaveText(["zero", "one", "two"]);
  await expect(page.locator("#day :checked")).toHaveCount(0);
  expect(pad.day(TODAY)).toBe("- [ ] zero\n- [ ] one\n- [ ] two\n");
});

test("the quick add works from the keyboard, and keeps what is refused", async ({ page, pad }) => {
  await expect(page.locator("#day")).toContainText("Today is not written yet.");
  const field = page.getByRole("textbox", { name: "Add to the day" });
  await page.keyboard.press("a");
  await page.keyboard.type("## Plan");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("- wait");
  await page.keyboard.press("Enter");
  await expect(page.locator("#day li")).toHaveText("wait");
  await expect(field).toBeFocused();
  await expect(field).toHaveValue("");

  await field.fill("- ship");
  await page.getByLabel("Where").selectOption("Plan");
  await page.getByRole("button", { name: "Add as task" }).click();
  await expect(page.getByRole("checkbox", { name: "ship" })).toBeVisible();
  await expect(page.getByRole("meter")).toHaveAttribute("value", "26");

  const secret = `ghp_${"a1".repeat(18)}`;
  await field.fill(secret);
  await field.press("Enter");
  await expect(page.locator("#toast.refused")).toBeVisible();
  await expect(field).toHaveValue(secret);
  expect(pad.day(TODAY)).toBe("## Plan\n- wait\n\n- [ ] ship\n");
});

test("a write and a new day show up without a reload, and spare a draft", async ({ page, pad }) => {
  const field = page.getByRole("textbox", { name: "Add to the day" });
  await field.fill("half a thought");
  pad.cli("add", "--heading", "Log", "- from an agent");
  await expect(page.locator("#day li")).toHaveText("from an agent");
  await expect(field).toHaveValue("half a thought");

  pad.setTime("2026-05-05T00:01:00Z");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Tuesday 5 May");
  await field.press("Enter");
  await expect(page.locator("#day")).toContainText("half a thought");
  expect(pad.day("2026-05-05")).toBe("half a thought\n");

  await pad.stop();
  await expect(page.locator("#offline")).toContainText("does not answer");
});

test("a note that holds a script stays text on every page", async ({ page, pad }) => {
  const tags = "<script>alert(1)</script> <img src=/x onerror=alert(2)>";
  const links = "[link](javascript:alert(3)) ![picture](http://127.0.0.1:9/x.png)";
  const day = `## ${tags}\n- [ ] ${tags}\n- [RULE] ${tags}\n- ${links}\n\n${tags}\n`;
  pad.putDay("2026-05-03", day);
  pad.putDay(TODAY, day);
  const id = pad.cli("facts", "add", "about", `</textarea></title>${tags}`);
  pad.cli("rollup");
  const memory = ["", `/notes/${id}`, "/changes", "/lessons"].map((path) => `/memory${path}`);
  const search = `/search?q=${encodeURIComponent(`">${tags}`)}`;
  for (const path of [
    ...memory,
    search,
    "/week/2026-W18",
    "/file/memory/facts.md",
    "/status",
    "/",
  ]) {
    await page.goto(path);
    await expect(page.locator("main"), path).toContainText("<script>alert(1)</script>");
    await expect(page.locator("main :is(script, img, [href^=javascript])"), path).toHaveCount(0);
  }
  await page.locator("#day").getByText("link").click();
  await expect(page).toHaveURL(at("/"));
});

test("the keys and the heat map move between days and pages", async ({ page, pad }) => {
  pad.putDay("2026-04-26", "- a Sunday\n");
  await page.reload();
  await page.locator(".heat [aria-current]").focus();
  for (const key of ["ArrowLeft", "ArrowUp"]) await page.keyboard.press(key);
  await expect(page.getByTitle("Sunday 26 April: 1 line")).toBeFocused();
  const visits = { Enter: "/day/2026-04-26", "]": "/day/2026-04-27", w: "/week", "/": "/search" };
  for (const [key, path] of Object.entries(visits)) {
    await page.keyboard.press(key);
    await page.waitForURL(at(path));
  }
  await expect(page.getByRole("searchbox")).toBeFocused();
  await page.keyboard.press("Escape");
  await page.keyboard.press("?");
  await expect(page.locator("#keys")).toBeVisible();
});
