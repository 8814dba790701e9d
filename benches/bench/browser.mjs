// For each URL on stdin, prints how many milliseconds Chromium took from the request to the load event.
// The arguments are the folder of playwright-core and the browser.

import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const [playwright, executablePath] = process.argv.slice(2);
const browser = await createRequire(import.meta.url)(playwright).chromium.launch({
  executablePath,
});
const page = await browser.newPage();
for await (const url of createInterface(process.stdin)) {
  const response = await page.goto(url);
  if (!response.ok()) throw new Error(`${url}: ${response.status()}`);
  const time = await page.evaluate(() => {
    const [{ requestStart, loadEventStart }] = performance.getEntriesByType("navigation");
    return loadEventStart - requestStart;
  });
  console.log(time);
}
await browser.close();
