// Takes a fresh clone to a runnable build, and does only the steps that are out of date.
// It runs before anything is installed, so it has no dependencies.
import { readFileSync } from 'node:fs';

function requireSupportedNode() {
  const { engines } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
  const oldest = engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(oldest, 'en', { numeric: true }) < 0) {
    throw new Error(
      `Stellwerk needs Node.js ${oldest} or newer, and this is ${process.versions.node}. ` +
        'Install a newer one from https://nodejs.org and run the command again.',
    );
  }
}

async function setUp() {
  requireSupportedNode();
  // Imported only now, because an old Node.js would fail on them with a message that helps nobody.
  const { build, buildIsCurrent } = await import('./setup/build.mjs');
  const { lockCheckout } = await import('./setup/checkout.mjs');
  const { buildDeclarations, declarationsAreCurrent } = await import('./setup/declarations.mjs');
  const { installPackages, packagesAreCurrent } = await import('./setup/packages.mjs');
  const { buildWeb, webIsCurrent } = await import('./setup/web.mjs');

  if (packagesAreCurrent() && buildIsCurrent() && webIsCurrent() && declarationsAreCurrent()) return;
  const lock = await lockCheckout();
  // Asked again: whoever held the lock may have done the work.
  if (!packagesAreCurrent()) await installPackages(lock);
  if (!buildIsCurrent()) await build();
  if (!webIsCurrent()) await buildWeb();
  if (!declarationsAreCurrent()) await buildDeclarations();
}

setUp().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
