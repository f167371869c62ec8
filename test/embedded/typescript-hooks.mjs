// Lets a child process import the sources, so that these tests need no build.
import { fileURLToPath } from 'node:url';
import { transformFile } from '@swc/core';

export async function load(url, context, nextLoad) {
  if (!url.endsWith('.ts')) return nextLoad(url, context);
  const { code } = await transformFile(fileURLToPath(url), { jsc: { target: 'es2023' } });
  return { format: 'module', source: code, shortCircuit: true };
}
