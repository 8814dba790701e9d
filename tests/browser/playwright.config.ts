import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const { CHROMIUM, FIREFOX } = process.env;

// An installed Firefox is driven by WebDriver BiDi, which cannot compose a word, count clicks or set the theme.
const firefox = {
  name: "firefox",
  grepInvert: /@chromium/,
  testIgnore: "looks.test.ts",
  use: {
    browserName: "firefox",
    channel: "moz-firefox",
    launchOptions: { executablePath: FIREFOX },
  },
} as const;

function chromium() {
  const executablePath = CHROMIUM ?? execSync("command -v chromium").toString().trim();
  return { name: "chromium", use: { launchOptions: { executablePath } } };
}

export default defineConfig({
  forbidOnly: true,
  fullyParallel: true,
  workers: 2,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  projects: [FIREFOX ? firefox : chromium()],
});
