import { en } from '../../schemas/phrase.ts';
import type { FileContent, SaveFile } from '../service.ts';
import { readDocument } from './reading/read.ts';

/** What a tool gives for a file that it has downloaded: the file of the run, and its text or why there is none. */
export async function readFetchedFile(content: FileContent, saveFile: SaveFile) {
  const reading = await readDocument(content);
  const reason =
    reading.kind === 'unreadable'
      ? en(reading.reason)
      : 'It is a picture without legible text. Let an agent step look at it.';
  return {
    file: await saveFile(content),
    ...(reading.kind === 'text' ? { text: reading.text } : { unreadable: reason }),
  };
}
