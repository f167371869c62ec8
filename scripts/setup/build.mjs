import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { filesUnder, hashOf, readJson, report, root } from './checkout.mjs';

const dist = join(root, 'dist');
const cliFile = join(dist, 'cli/main.js');
const workflowsFile = join(dist, 'workflows/index.js');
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
  const compiled = await compile();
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

/** `tsc --noCheck` into memory: a syntax error leaves dist/ untouched, and stale files can be told. */
async function compile() {
  const { default: ts } = await import('typescript');
  const config = ts.parseJsonConfigFileContent(readJson('tsconfig.json'), ts.sys, root, { noCheck: true });
  const program = ts.createProgram(config.fileNames, config.options);
  const problems = [...config.errors, ...program.getSyntacticDiagnostics()];
  if (problems.length > 0) {
    const details = ts.formatDiagnostics(problems, ts.createCompilerHost(config.options));
    throw new Error(`The sources do not compile:\n${details}`);
  }
  const compiled = new Map();
  program.emit(undefined, (file, text) => compiled.set(file, text));
  return compiled;
}

async function bundleWorkflows() {
  const { bundleWorkflowCode, DefaultLogger } = await import('@temporalio/worker');
  const { code } = await bundleWorkflowCode({
    workflowsPath: workflowsFile,
    payloadConverterPath: join(dirname(workflowsFile), 'payload-converter.js'),
    logger: new DefaultLogger('WARN'),
  });
  return code;
}

/** A running instance sees the old file or the new one, never none or half of one. */
function replaceFile(file, text) {
  const draft = `${file}.draft`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, text, { mode: file === cliFile ? 0o755 : 0o644 });
  renameSync(draft, file);
}
