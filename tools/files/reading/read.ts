import { fairLimit } from '../../../capacity/fair-limit.ts';
import { rankBySize } from '../../../capacity/fair-queue.ts';
import { currentWorkspace } from '../../../capacity/memory.ts';
import { readInChildProcess } from './child-process.ts';
import type { DocumentFile, Reading } from './reading.ts';

export type { Reading };

/**
 * A file's size says little about its cost, since workbooks and documents are compressed. So a small file
 * gets a short try first, and goes on to the queue of the large files if that is not enough.
 */
const short = { limit: fairLimit(2), budget: { seconds: 20, cpuSeconds: 1.5, memoryMiB: 192 } };
const [smallBytes, mediumBytes] = [256 * 1024, 1024 * 1024];
/** Medium files take only one of the two places for short tries, since many of them use up the whole try. */
const mediumLimit = fairLimit(1);
const full = { limit: fairLimit(1), budget: { seconds: 60, memoryMiB: 768 } };

/**
 * Turns a file into what a model can take in. A bad file gives `unreadable`. This rejects only
 * when the machine is at fault (no process could be started, say), which is worth a retry.
 */
export async function readDocument(file: DocumentFile): Promise<Reading> {
  const size = file.bytes.length;
  const turn = { workspace: currentWorkspace(), rank: rankBySize(size) };
  if (size <= mediumBytes) {
    const tryShortly = () => short.limit(turn, () => readInChildProcess(file, short.budget));
    const reading = await (size <= smallBytes ? tryShortly() : mediumLimit(turn, tryShortly));
    if (!(reading.kind === 'unreadable' && reading.isOverBudget)) return reading;
  }
  return full.limit(turn, () => readInChildProcess(file, full.budget));
}
