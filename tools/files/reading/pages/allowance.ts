import { parentPort } from 'node:worker_threads';
import { limits } from '../../../../schemas/limits.ts';
import { phrase } from '../../../../schemas/phrase.ts';
import type { Budget, PageKind, Report } from '../job.ts';
import { Unreadable } from '../reading.ts';

export function requireOcrWithinLimit(pages: number): void {
  if (pages <= limits.ocrPagesPerFile) return;
  throw new Unreadable(
    phrase(
      `has ${pages} scanned pages, and the limit is ${limits.ocrPagesPerFile}. Split it into smaller files.`,
      `hat ${pages} gescannte Seiten, möglich sind ${limits.ocrPagesPerFile}. Teilen Sie die Datei in kleinere auf.`,
    ),
  );
}

let pagesLeft: Record<PageKind, number> = { pages: Infinity, ocrPages: Infinity };

export function allowPages({ pages, ocrPages }: Budget): void {
  pagesLeft = { pages, ocrPages };
}

/**
 * Ends a job whose budget does not cover these pages. The supervisor counts them too, and sends the job on to a slower
 * queue, whatever a parser makes of this error. The process lives on, so that the job need not wait for a new one.
 */
export function announce(kind: PageKind, count: number): void {
  parentPort?.postMessage({ kind, count } satisfies Report);
  pagesLeft[kind] -= count;
  if (pagesLeft[kind] < 0)
    throw new Unreadable(
      phrase('has more pages than this job may read.', 'hat mehr Seiten, als dieser Auftrag lesen darf.'),
    );
}
