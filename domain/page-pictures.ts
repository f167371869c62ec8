import { LRUCache } from 'lru-cache';
import type { FileRef } from '../schemas/definitions/fields.ts';
import { phrase } from '../schemas/phrase.ts';
import { fileBytes } from '../store/files.ts';
import { runTask } from '../tools/files/reading/read.ts';
import { isRefused, type Refused, unreadable } from '../tools/files/reading/reading.ts';
import { readStoredFile } from './file-readings.ts';

/** An agent is shown the same pages in each of its turns. */
const drawn = new LRUCache<string, Buffer>({
  maxSize: 16 * 2 ** 20,
  sizeCalculation: ({ length }) => length,
  ttl: 10 * 60_000,
});

/** Pages, counted from 1, as JPEG. They stand upright, so the boxes of their words fit them. */
export async function picturesOfPages(file: FileRef, pages: number[]): Promise<Buffer[] | Refused> {
  const keyOf = (page: number) => `${file.id}/${page}`;
  const kept = pages.flatMap((page) => drawn.get(keyOf(page)) ?? []);
  if (kept.length === pages.length) return kept;

  const reading = await readStoredFile(file);
  if (isRefused(reading)) return reading;
  const choices = [];
  for (const page of pages) {
    const facts = reading.layout?.pages[page - 1];
    if (!facts)
      return unreadable(file.name, phrase(`has no page ${page} to show.`, `hat keine Seite ${page}.`));
    choices.push({ page, rotation: facts.rotation });
  }
  const outcome = await runTask('drawPages', file, await fileBytes(file.id), choices);
  if (isRefused(outcome)) return outcome;
  const pictures = outcome.map((bytes) => Buffer.from(bytes));
  for (const [index, page] of pages.entries()) drawn.set(keyOf(page), pictures[index]);
  return pictures;
}
