import * as backups from '../../workers/backup.ts';
import { readSettings } from '../../workers/settings.ts';
import type { GlobalOptions } from '../context.ts';
import { Output } from '../terminal/output.ts';
import { counted } from '../terminal/text.ts';

const afterRestore = [
  'All installations are paused.',
  'Open runs will ask before their next write, since it may have happened after the backup.',
];

export async function backup(file: string, { json }: GlobalOptions): Promise<void> {
  const output = new Output(process, json);
  const written = await backups.backUp(readSettings(), file, (line) => output.note(line));
  output.print(
    `Wrote ${counted(written.documents, 'document')} to ${written.file}.`,
    'The file holds the keys too, so keep it as safe as a password.',
  );
  output.document(written);
}

export async function restore(file: string, { json }: GlobalOptions): Promise<void> {
  const output = new Output(process, json);
  const restored = await backups.restore(readSettings(), file, (line) => output.note(line));
  output.print(
    `Restored ${counted(restored.documents, 'document')} into ${restored.dataDir}, with ${counted(restored.openRuns, 'open run')}.`,
    ...afterRestore,
    process.env.STELLWERK_DATA
      ? 'Start Stellwerk with the same STELLWERK_DATA.'
      : 'Start Stellwerk with: npm start',
  );
  output.document(restored);
}

export async function markRestored({ json }: GlobalOptions): Promise<void> {
  const output = new Output(process, json);
  const marked = await backups.markRestored(readSettings(), (line) => output.note(line));
  output.print(`Marked the data as restored, with ${counted(marked.openRuns, 'open run')}.`, ...afterRestore);
  output.document(marked);
}
