import { stringifyJson } from '../../../schemas/json.ts';
import { phrase } from '../../../schemas/phrase.ts';
import { FileToWrite, writeFileTool } from '../../../schemas/written-files.ts';
import { ToolFault } from '../../faults.ts';
import type { FileContent } from '../../service.ts';
import { defineBuiltin } from '../../tool.ts';
import { mediaTypeOf } from '../reading/media-type.ts';
import { runTask } from '../reading/read.ts';
import { isRefused } from '../reading/reading.ts';
import type { Conventions } from './write.ts';

/** Makes the file in the reader process, and stores nothing. The same input gives the same bytes. */
export async function makeFile(input: FileToWrite, workflow: Conventions): Promise<FileContent> {
  const { name, text, rows, locale = workflow.locale } = input;
  const size = (text ?? stringifyJson(rows)).length;
  const bytes = await runTask('write', { name, size }, input, { locale, timezone: workflow.timezone });
  if (isRefused(bytes)) throw new ToolFault('refused', bytes.reason);
  return { name, type: mediaTypeOf({ name }), bytes: Buffer.from(bytes) };
}

export const writeFile = defineBuiltin({
  name: writeFileTool,
  description: phrase(
    'Makes a file of this run, which can then be mailed or uploaded: a table from `rows`, or a document from `text`.',
    'Erstellt eine Datei dieses Laufs, die sich dann senden oder hochladen lässt: eine Tabelle aus `rows` oder ein Dokument aus `text`.',
  ),
  // It changes nothing outside the run, so it needs no approval and can be repeated like a read.
  readOnly: true,
  timeoutSeconds: 120,
  input: FileToWrite,
  async run(input, context) {
    return { result: await context.saveFile(await makeFile(input, context)), origins: [] };
  },
});
