import { closeSync, copyFileSync, mkdirSync, openSync, readSync, statSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';

const MAX_BYTES = 5 * 1024 * 1024;
const QUOTED_LINES = 5;
const QUOTED_LINE_LENGTH = 500;
const PROBLEM_LINE = /"s":"[EF]"|level=ERROR|^(Error|panic|fatal)/;

/** A server writes straight to its log file, so it never waits for this process to read a pipe. */
export class ServerLog {
  readonly file: string;
  private launchOffset = 0;

  constructor(file: string) {
    this.file = file;
  }

  /** Lends a descriptor to a new process. What the log held until now is not read again. */
  attach<T>(launch: (descriptor: number) => T): T {
    mkdirSync(dirname(this.file), { recursive: true });
    this.rotateIfFull();
    const descriptor = openSync(this.file, 'a');
    try {
      this.launchOffset = this.size();
      return launch(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }

  /** Copies and truncates, because the server keeps the file open. */
  rotateIfFull(): void {
    try {
      if (this.size() < MAX_BYTES) return;
      try {
        copyFileSync(this.file, `${this.file}.1`);
      } finally {
        truncateSync(this.file);
        this.launchOffset = 0;
      }
    } catch {
      // A log that cannot be rotated is no reason to stop serving.
    }
  }

  sinceLaunch(): string {
    const buffer = Buffer.alloc(Math.max(0, this.size() - this.launchOffset));
    if (buffer.length === 0) return '';
    const descriptor = openSync(this.file, 'r');
    try {
      return buffer.toString('utf8', 0, readSync(descriptor, buffer, { position: this.launchOffset }));
    } finally {
      closeSync(descriptor);
    }
  }

  /** The last errors since the launch or, if there are none, the last lines. */
  quote(): string {
    const lines = this.sinceLaunch().split('\n').filter(Boolean);
    const problems = lines.filter((line) => PROBLEM_LINE.test(line));
    return (problems.length > 0 ? problems : lines)
      .slice(-QUOTED_LINES)
      .map((line) => `  ${line.slice(0, QUOTED_LINE_LENGTH)}\n`)
      .join('');
  }

  private size(): number {
    return statSync(this.file, { throwIfNoEntry: false })?.size ?? 0;
  }
}
