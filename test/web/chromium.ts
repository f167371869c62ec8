import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';

/** The shell is Chromium without a browser's own windows and services, and needs half the processor time. */
const names = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
const onMac = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

function installed(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return [process.env.CHROMIUM ?? '', ...onPath, onMac, chromium.executablePath()].find(existsSync);
}

/** Without one, installs Debian's if it may, and otherwise Playwright's own. */
export async function findChromium(): Promise<string> {
  const run = promisify(execFile);
  if (!installed() && process.getuid?.() === 0 && existsSync('/usr/bin/apt-get')) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    await run('apt-get', ['update', '-qq']);
    await run(
      'apt-get',
      ['install', '-qq', '--yes', '--no-install-recommends', 'chromium-headless-shell', 'fonts-dejavu-core'],
      { env },
    );
  } else if (!installed()) await run('npx', ['playwright-core', 'install', '--no-shell', 'chromium']);
  const found = installed();
  if (!found) throw new Error('There is no Chromium. Install one, or name it in CHROMIUM.');
  return found;
}
