import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

export interface Usage {
  pid: number;
  name: string;
  mebibytes: number;
  cpuMs: number;
}

const msPerTick = 10;

/** Of these processes and all below them. It reads /proc, and so needs Linux. */
export function usageOf(pids: number[]): Usage[] {
  const rows = execFileSync('ps', ['-eo', 'pid=,ppid=,rss=,comm='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((row) => row.trim().split(/\s+/))
    .map(([pid, parent, kibibytes, name = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      name,
      mebibytes: Number(kibibytes) / 1024,
    }));
  const below = (pid: number): number[] => [
    pid,
    ...rows.filter(({ parent }) => parent === pid).flatMap((row) => below(row.pid)),
  ];
  const wanted = new Set(pids.flatMap(below));
  return rows
    .filter(({ pid }) => wanted.has(pid))
    .flatMap((row) => {
      try {
        return { ...row, cpuMs: cpuMsOf(row.pid) };
      } catch {
        // A process that reads one file may have ended since `ps` saw it.
        return [];
      }
    });
}

function cpuMsOf(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8')
    .replace(/^.*\) /, '')
    .split(' ')
    .slice(11);
  return (Number(user) + Number(system)) * msPerTick;
}

export const mebibytesOf = (pids: number[]) =>
  Math.round(usageOf(pids).reduce((sum, { mebibytes }) => sum + mebibytes, 0));
