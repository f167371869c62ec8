import { execFile } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

const QUOTED_LINES = 3;

/** Every executable of that name on PATH, in PATH's order. */
export function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return [...new Set(folders.map((folder) => resolve(folder, name)))].filter(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Returns what the program printed. If it fails, the error quotes its last words. */
export function run(
  path: string,
  args: string[],
  limits: { timeoutMs: number; signal?: AbortSignal },
): Promise<string> {
  const options = { env: process.env, timeout: limits.timeoutMs, signal: limits.signal, maxBuffer: Infinity };
  return new Promise((succeed, fail) => {
    execFile(path, args, options, (error, stdout, stderr) => {
      if (!error) {
        succeed(stdout);
        return;
      }
      const outcome = error.killed ? 'timed out' : `failed (${String(error.signal ?? error.code)})`;
      const lastWords = stderr
        .trim()
        .split(/\s*\n\s*/)
        .slice(-QUOTED_LINES)
        .join(' ');
      fail(new Error(lastWords ? `${outcome}: ${lastWords}` : outcome));
    });
  });
}
