import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, report, root } from './checkout.mjs';

// npm writes this list last, so an interrupted install has none.
const INSTALLED_LIST = 'node_modules/.package-lock.json';

export function packagesAreCurrent() {
  const installed = installedPackages();
  return Object.entries(readJson('package-lock.json').packages).every(([path, locked]) => {
    if (path === '') return true;
    const found = installed[path];
    // Optional packages are mostly binaries for other platforms.
    if (!found) return locked.optional === true;
    return found.version === locked.version && existsSync(join(root, path, 'package.json'));
  });
}

function installedPackages() {
  try {
    return readJson(INSTALLED_LIST).packages;
  } catch {
    return {};
  }
}

export async function installPackages(lock) {
  report('Installing packages…');
  rmSync(join(root, INSTALLED_LIST), { force: true });
  // The build needs the dev packages, which NODE_ENV=production would leave out.
  const args = ['ci', '--ignore-scripts', '--include=dev', '--include=optional', '--no-audit', '--no-fund'];
  // npm shares the lock: should it outlive this process, the next call must not install on top of it.
  const npm = spawn('npm', args, { cwd: root, stdio: ['ignore', 2, 2, lock] });
  const [status] = await once(npm, 'exit').catch((error) => {
    throw new Error(`npm cannot be started (${error.message}). Install it with Node.js.`);
  });
  if (status !== 0) throw new Error('"npm ci" failed. Fix the cause shown above and run the command again.');
}
