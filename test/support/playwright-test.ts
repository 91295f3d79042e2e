import { symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const MODULES = resolve(import.meta.dir, '../../node_modules');

/** Sets a folder up for the real `@playwright/test`, and returns the command that runs the tests in it under Node. */
export function playwrightProject(
  folder: string,
  launchOptions: { executablePath: string; args?: string[] },
): string[] {
  symlinkSync(MODULES, join(folder, 'node_modules'));
  const config = { workers: 1, reporter: 'line', timeout: 45_000, use: { launchOptions } };
  writeFileSync(join(folder, 'playwright.config.mjs'), `export default ${JSON.stringify(config)};\n`);
  return ['node', join(MODULES, '@playwright/test/cli.js'), 'test'];
}
