import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { codeOf, SetupError } from './errors.ts';

const EXIT_TIMEOUT_MS = 30_000;

/**
 * Ends the servers that a killed instance left behind, and says how many there were. They are known by
 * `signature`, a run of arguments that names the data folder: a saved pid may be missing, or reused.
 *
 * SIGKILL also works on a stopped process, and loses nothing that was acknowledged. Adopting a server
 * would keep the dead instance's open transactions and polls, which stall its successor.
 */
export async function endOrphans(signature: string[]): Promise<number> {
  const mark = ` ${signature.join(' ')} `;
  const orphans = (await listProcesses()).filter(({ command }) => command.includes(mark));
  await Promise.all(orphans.map(({ pid }) => endProcess(pid)));
  return orphans.length;
}

async function endProcess(pid: number): Promise<void> {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (codeOf(error) === 'ESRCH') return;
    throw new SetupError(
      `Process ${pid} of another user still serves this data folder. End it and start again.`,
    );
  }
  const deadline = Date.now() + EXIT_TIMEOUT_MS;
  while (await holdsResources(pid)) {
    if (Date.now() > deadline) {
      throw new SetupError(`Process ${pid} still serves this data folder and does not end. Check its disk.`);
    }
    await sleep(10);
  }
}

// Linux is read through /proc, because slim containers have no ps.
async function listProcesses(): Promise<{ pid: number; command: string }[]> {
  if (process.platform === 'linux') {
    const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
    return pids.map((pid) => ({ pid, command: readProc(pid, 'cmdline').replaceAll('\0', ' ') }));
  }
  const lines = (await ps('-axww', '-o', 'pid=', '-o', 'command=')).split('\n');
  return lines.map((line) => ({ pid: Number.parseInt(line), command: line }));
}

/** A zombie holds no files or ports, once its last thread has gone. */
async function holdsResources(pid: number): Promise<boolean> {
  if (process.platform === 'linux') {
    const status = readProc(pid, 'status');
    return status !== '' && !(/^State:\s+Z/m.test(status) && /^Threads:\s+1$/m.test(status));
  }
  return /^\s*[^Z\s]/.test(await ps('-o', 'state=', '-p', String(pid)).catch(() => ''));
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

async function ps(...args: string[]): Promise<string> {
  // In another locale, ps escapes the letters of a path that are not ASCII.
  const env = { LC_ALL: 'en_US.UTF-8' };
  return (await promisify(execFile)('/bin/ps', args, { env, maxBuffer: Infinity })).stdout;
}
