import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf, readJson, report, root } from './checkout.mjs';

const outDir = join(root, 'dist/types');
const stampFile = join(outDir, '.source-hash');

/** The stamp lists the files that the client imports, so that a change to another schema costs nothing. */
export function declarationsAreCurrent() {
  if (!existsSync(stampFile)) return false;
  const [hash, ...sources] = readFileSync(stampFile, 'utf8').split('\n');
  return sources.every((source) => existsSync(join(root, source))) && hash === hashOf(sources, []);
}

/** The types of what the package exports. */
export async function buildDeclarations() {
  report("Declaring the client's types…");
  const { default: ts } = await import('typescript');
  const options = { noCheck: true, incremental: false, declaration: true, emitDeclarationOnly: true, outDir };
  const config = ts.parseJsonConfigFileContent(readJson('tsconfig.json'), ts.sys, root, options);
  const program = ts.createProgram([join(root, 'client/index.ts')], config.options);
  const own = program.getSourceFiles().filter(({ isDeclarationFile }) => !isDeclarationFile);
  const sources = ['package-lock.json', ...own.map(({ fileName }) => fileName.slice(root.length + 1))];
  const hash = hashOf(sources, []);
  rmSync(outDir, { recursive: true, force: true });
  const { diagnostics } = program.emit();
  if (diagnostics.length > 0) {
    const details = ts.formatDiagnostics(diagnostics, ts.createCompilerHost(config.options));
    throw new Error(`The client's types cannot be declared:\n${details}`);
  }
  writeFileSync(stampFile, [hash, ...sources].join('\n'));
}
