// The programs under test as a release packs them, and an npm registry on loopback that serves them.

import { onTestFinished } from "bun:test";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { $ } from "bun";
import { BINARIES, BUILT, REPOSITORY } from "./sandbox.ts";

export class Packages {
  private readonly root = fs.mkdtempSync(join(tmpdir(), "packages-"));
  /** Set PACKAGES_UNDER_TEST to the folder that `task dist` filled, to test those. */
  private readonly folder = process.env.PACKAGES_UNDER_TEST ?? join(this.root, "dist");

  async pack(): Promise<void> {
    if (process.env.PACKAGES_UNDER_TEST) return;
    // Debug information would be most of what is compressed.
    for (const name of BINARIES) await $`strip -o ${join(this.root, name)} ${join(BUILT, name)}`;
    await $`${REPOSITORY}/scripts/pack ${this.root} ${this.folder}`.quiet();
  }

  remove(): void {
    fs.rmSync(this.root, { recursive: true, force: true });
  }

  get archive(): string {
    return this.find(/\.tar\.gz$/);
  }

  get launcher(): string {
    return this.find(/^daily-scratchpad-\d.*\.tgz$/);
  }

  get native(): string {
    return this.find(/^daily-scratchpad-[a-z].*\.tgz$/);
  }

  /** A copy of an npm package that calls itself `version`, as the next release's would. */
  async renumbered(tarball: string, version: string): Promise<string> {
    const folder = fs.mkdtempSync(join(this.root, "copy-"));
    await $`tar -xzf ${tarball} -C ${folder}`;
    const file = Bun.file(join(folder, "package/package.json"));
    const text = await file.text();
    await file.write(text.replaceAll(`"${JSON.parse(text).version}"`, `"${version}"`));
    await $`tar -C ${folder} -I "gzip -1" -cf ${folder}.tgz package`;
    return `${folder}.tgz`;
  }

  private find(name: RegExp): string {
    const found = fs.readdirSync(this.folder).filter((file) => name.test(file));
    if (found.length !== 1) throw new Error(`${name} matches ${found.length} files`);
    return join(this.folder, found.join());
  }
}

interface Manifest {
  name: string;
  version: string;
  scripts?: object;
}

export async function manifestOf(tarball: string): Promise<Manifest> {
  return await $`tar -xzOf ${tarball} package/package.json`.json();
}

export class Registry {
  private readonly answers = new Map<string, Blob>();
  private readonly server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: (request) => {
      const answer = this.answers.get(new URL(request.url).pathname);
      return answer ? new Response(answer) : new Response("{}", { status: 404 });
    },
  });
  readonly url = this.server.url.href;

  constructor() {
    onTestFinished(() => this.server.stop(true));
  }

  /** It takes the place of the package's earlier version. */
  async publish(tarball: string): Promise<void> {
    const manifest = await manifestOf(tarball);
    const { name, version } = manifest;
    const file = `${name}-${version}.tgz`;
    const versions = { [version]: { ...manifest, dist: { tarball: this.url + file } } };
    const listing = { name, versions, "dist-tags": { latest: version } };
    this.answers.set(`/${name}`, new Blob([JSON.stringify(listing)]));
    this.answers.set(`/${file}`, Bun.file(tarball));
  }
}
