import { describeBytes, limits } from '../../../schemas/limits.ts';
import { phrase } from '../../../schemas/phrase.ts';
import { formatOf, type FileToWrite } from '../../../schemas/written-files.ts';
import { Unreadable } from '../reading/reading.ts';
import { gridOf } from './grid.ts';

/** How numbers and times are written. */
export interface Conventions {
  locale: string;
  timezone: string;
}

/** The task of the reader process that makes a file. */
export async function writeFile(file: FileToWrite, conventions: Conventions): Promise<Uint8Array> {
  const bytes = await encode(file, conventions);
  if (bytes.length <= limits.fileBytes) return bytes;
  throw new Unreadable(
    phrase(
      `would be larger than the limit of ${describeBytes(limits.fileBytes)}. Split it.`,
      `wäre größer als die Grenze von ${describeBytes(limits.fileBytes)}. Teilen Sie den Inhalt auf.`,
    ),
  );
}

async function encode(file: FileToWrite, { locale, timezone }: Conventions): Promise<Uint8Array> {
  const { name, text = '', rows = [], columns } = file;
  const format = formatOf(name);
  if (format === 'csv') return (await import('./csv.ts')).writeCsv(gridOf(rows, columns), locale);
  if (format === 'xlsx') return (await import('./xlsx.ts')).writeXlsx(gridOf(rows, columns), timezone);
  if (format === 'pdf') return (await import('./pdf/letter.ts')).writeLetter(file, locale);
  if (format === 'xml') return (await import('./text.ts')).writeXml(text);
  if (format === 'json') return (await import('./text.ts')).writeJson(text);
  return Buffer.from(text);
}
