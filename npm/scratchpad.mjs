#!/usr/bin/env node
// Starts the native `scratchpad` from this platform's package. Only people come through here:
// `setup` gives hosts and the schedule the paths of the native programs.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);

/** @type {NodeJS.Signals[]} */
const FORWARDED = ["SIGINT", "SIGTERM", "SIGHUP"];
const BUILD_IT = "build it with Cargo, as docs/install.md in its repository says";

/**
 * @param {string} problem
 * @returns {never}
 */
function fail(problem) {
  console.error(`scratchpad: ${problem}`);
  process.exit(1);
}

/** @returns {string} */
function nativeProgram() {
  /** @type {{version: string, optionalDependencies: Record<string, string>}} */
  const { version, optionalDependencies } = require(require.resolve("./package.json"));
  const platform = `${process.platform}-${process.arch}`;
  const name = `daily-scratchpad-${platform}`;
  if (!(name in optionalDependencies)) fail(`there is no package for ${platform}; ${BUILD_IT}`);

  let manifest;
  try {
    manifest = require.resolve(`${name}/package.json`);
  } catch {
    const withoutGlibc =
      process.platform === "linux" ? `. Without glibc (Alpine), ${BUILD_IT}` : "";
    fail(`the package ${name} is missing; install its version ${version} too${withoutGlibc}`);
  }
  /** @type {{version: string}} */
  const native = require(manifest);
  if (native.version !== version) {
    fail(`${name} is ${native.version}, but daily-scratchpad is ${version}; install both again`);
  }
  const file = process.platform === "win32" ? "scratchpad.exe" : "scratchpad";
  return join(dirname(manifest), "bin", file);
}

const program = nativeProgram();
const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
for (const signal of FORWARDED) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(`cannot start ${program}: ${error.message}`));
// A program that a signal ended gets the status that a shell would report.
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
