import pLimit from 'p-limit';
import { readInChildProcess } from './child-process.ts';
import type { DocumentFile, Reading } from './reading.ts';

export type { Reading };

const budget = { seconds: 60, memoryMiB: 1024 };
const twoAtATime = pLimit(2);

/**
 * Turns a file into what a model can take in. A bad file gives `unreadable`. This rejects only
 * when the machine is at fault (no process could be started, say), which is worth a retry.
 */
export function readDocument(file: DocumentFile): Promise<Reading> {
  return twoAtATime(() => readInChildProcess(file, budget));
}
