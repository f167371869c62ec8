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
const short = { limit: fairLimit(2), budget: { seconds: 2, memoryMiB: 192 }, fileBytes: 1024 * 1024 };
const full = { limit: fairLimit(1), budget: { seconds: 60, memoryMiB: 768 } };

/**
 * Turns a file into what a model can take in. A bad file gives `unreadable`. This rejects only
 * when the machine is at fault (no process could be started, say), which is worth a retry.
 */
export async function readDocument(file: DocumentFile): Promise<Reading> {
  const turn = { workspace: currentWorkspace(), rank: rankBySize(file.bytes.length) };
  if (file.bytes.length <= short.fileBytes) {
    const reading = await short.limit(turn, () => readInChildProcess(file, short.budget));
    if (!(reading.kind === 'unreadable' && reading.isOverBudget)) return reading;
  }
  return full.limit(turn, () => readInChildProcess(file, full.budget));
}
