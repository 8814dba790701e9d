// Keeps today's page open in Chromium. For each line on stdin it prints "ready", and then the time, in
// milliseconds since 1970, of the frame that first shows those words.
// The arguments are the folder of playwright-core, the browser, and the link that signs in.

import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const [playwright, executablePath, link] = process.argv.slice(2);
const { chromium } = createRequire(import.meta.url)(playwright);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
await page.goto(link);
for await (const words of createInterface(process.stdin)) {
  await page.evaluate((words) => {
    const day = document.getElementById("day");
    globalThis.shown = new Promise((resolve, reject) => {
      const observer = new MutationObserver(() => {
        if (!day.textContent.includes(words)) return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(Date.now()));
      });
      observer.observe(day, { subtree: true, childList: true, characterData: true });
      setTimeout(() => reject(new Error(`"${words}" never showed`)), 20_000);
    });
  }, words);
  console.log("ready");
  console.log(String(await page.evaluate(() => globalThis.shown)));
}
await browser.close();
