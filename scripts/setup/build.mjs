import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { filesUnder, hashOf, readJson, report, root } from './checkout.mjs';
import { bundleServer } from './server.mjs';

const dist = join(root, 'dist');
const cliFile = join(dist, 'cli/main.js');
const bundleFile = join(dist, 'workflow-bundle.js');
const stampFile = join(dist, '.source-hash');

export function buildIsCurrent() {
  return (
    [stampFile, cliFile, bundleFile].every(existsSync) && readFileSync(stampFile, 'utf8') === hashSources()
  );
}

export async function build() {
  // Taken first, so that an edit made during the build leads to another one.
  const sourceHash = hashSources();
  report('Compiling…');
  const compiled = new Map([...(await bundleServer())].map(([name, text]) => [join(dist, name), text]));
  rmSync(stampFile, { force: true });
  for (const [file, text] of compiled) replaceFile(file, text);
  for (const file of filesUnder(dist)) {
    const isBuiltApart = ['web', 'types'].some((folder) => file.startsWith(join(dist, folder) + sep));
    if (!compiled.has(file) && file !== bundleFile && !isBuiltApart) rmSync(file);
  }
  report('Bundling the workflows…');
  replaceFile(bundleFile, await bundleWorkflows());
  replaceFile(stampFile, sourceHash);
}

function hashSources() {
  return hashOf(
    ['package.json', 'package-lock.json', 'tsconfig.json'],
    [...readJson('tsconfig.json').include, 'scripts/setup'],
  );
}

async function bundleWorkflows() {
  const { bundleWorkflowCode, DefaultLogger } = await import('@temporalio/worker');
  const { code } = await bundleWorkflowCode({
    workflowsPath: join(root, 'workflows/index.ts'),
    payloadConverterPath: join(root, 'workflows/payload-converter.ts'),
    // Evaluated once and frozen, rather than once for every run.
    preloadModules: ['without-stacks.ts', 'index.ts'].map((file) => join(root, 'workflows', file)),
    logger: new DefaultLogger('WARN'),
  });
  // The sandbox takes no stack traces, but the SDK demands a source map, and keeps several copies of it.
  const emptyMap = btoa(
    JSON.stringify({ version: 3, file: 'workflow-bundle.js', sources: [], mappings: '' }),
  );
  return code.slice(0, code.lastIndexOf('base64,')) + `base64,${emptyMap}`;
}

/** A running instance sees the old file or the new one, never none or half of one. */
function replaceFile(file, text) {
  const draft = `${file}.draft`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, text, { mode: file === cliFile ? 0o755 : 0o644 });
  renameSync(draft, file);
}
