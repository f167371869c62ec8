import { z } from 'zod';
import type { ToolContract } from './definitions/tools.ts';
import { isLocale } from './definitions/workflow.ts';
import { withHint } from './hints.ts';
import type { Json } from './json.ts';
import { de, en, phrase, type Phrase } from './phrase.ts';
import { customIssue, saying } from './saying.ts';

export const writeFileTool = 'files.write';

/** An integration with the key `files` may have a tool of the same name. */
export function makesFile({ name, endpoint }: Pick<ToolContract, 'name' | 'endpoint'>): boolean {
  return name === writeFileTool && endpoint.type === 'builtin';
}

/** The formats that `files.write` makes, each with the input that it is made from. */
const sources = { csv: 'rows', xlsx: 'rows', pdf: 'text', txt: 'text', xml: 'text', json: 'text' } as const;
export type WrittenFormat = keyof typeof sources;

export function formatOf(name: string): WrittenFormat | undefined {
  const ending = /\.(\w+)$/.exec(name.trim())?.[1]?.toLowerCase() ?? '';
  return Object.hasOwn(sources, ending) ? (ending as WrittenFormat) : undefined;
}

const letterPart = (meaning: Phrase) =>
  z
    .string()
    .max(2000)
    .optional()
    .apply(
      withHint,
      phrase(`For .pdf, as plain text: ${en(meaning)}`, `Für .pdf, als reiner Text: ${de(meaning)}`),
    );

export const FileToWrite = z
  .strictObject({
    name: z
      .string()
      .trim()
      .max(255)
      .apply(
        withHint,
        phrase(
          'Its ending says the format: .csv, .xlsx, .pdf, .txt, .xml or .json.',
          'Die Endung bestimmt das Format: .csv, .xlsx, .pdf, .txt, .xml oder .json.',
        ),
      )
      // An invoice number such as 2027/14 must not become a folder where the file is saved.
      .transform((name) => name.replace(/[/\\:*?"<>|]/g, '-')),
    text: z
      .string()
      .optional()
      .apply(
        withHint,
        phrase(
          'For .pdf, .txt, .xml and .json. A PDF is set from Markdown; a line `\\newpage` begins a page. In a template, a value that is markup itself needs `| raw`.',
          'Für .pdf, .txt, .xml und .json. Ein PDF wird aus Markdown gesetzt; eine Zeile `\\newpage` beginnt eine Seite. In einer Vorlage braucht ein Wert, der selbst Auszeichnungen enthält, `| raw`.',
        ),
      ),
    recipient: letterPart(
      phrase(
        'the lines of the address, which is placed for a window envelope.',
        'die Zeilen der Anschrift, passend für einen Fensterumschlag.',
      ),
    ),
    sender: letterPart(
      phrase(
        'the lines of your postal address. Contact details may follow after a blank line.',
        'die Zeilen Ihrer Postanschrift. Nach einer Leerzeile können Kontaktdaten folgen.',
      ),
    ),
    footer: letterPart(
      phrase(
        'small print on each page, such as bank details.',
        'das Kleingedruckte auf jeder Seite, etwa die Bankverbindung.',
      ),
    ),
    rows: z
      .array(z.union([z.looseObject({}), z.array(z.unknown())]))
      .optional()
      .apply(
        withHint,
        phrase(
          'For .csv and .xlsx: objects, whose keys become the header, or lists of cells.',
          'Für .csv und .xlsx: Objekte, deren Schlüssel die Kopfzeile bilden, oder Listen von Zellen.',
        ),
      )
      .transform((rows) => rows as (Record<string, Json> | Json[])[] | undefined),
    columns: z
      .array(z.string())
      .min(1)
      .optional()
      .apply(
        withHint,
        phrase(
          'The header: which keys are written, in order.',
          'Die Kopfzeile: welche Schlüssel in welcher Reihenfolge geschrieben werden.',
        ),
      ),
    locale: z
      .string()
      .refine(
        isLocale,
        saying(phrase('must be a language tag such as de-DE', 'muss ein Sprachkürzel wie de-DE sein')),
      )
      .optional()
      .apply(
        withHint,
        phrase(
          "Decides a CSV's separator and decimal mark. By default the workflow's.",
          'Bestimmt Trennzeichen und Dezimalzeichen einer CSV-Datei. Ohne Angabe wie im Workflow.',
        ),
      ),
  })
  .superRefine((file, context) => {
    const refuse = (key: string, message: Phrase) => context.addIssue(customIssue(message, [key]));
    const format = formatOf(file.name);
    if (!format) {
      refuse(
        'name',
        phrase(
          'must end in .csv, .xlsx, .pdf, .txt, .xml or .json',
          'muss auf .csv, .xlsx, .pdf, .txt, .xml oder .json enden',
        ),
      );
      return;
    }
    const source = sources[format];
    for (const key of source === 'rows' ? (['text'] as const) : (['rows', 'columns'] as const))
      if (file[key] !== undefined)
        refuse(
          key,
          phrase(
            `does not fit a .${format} file, which is made from "${source}"`,
            `passt nicht zu einer .${format}-Datei, die aus „${source}“ entsteht`,
          ),
        );
    for (const key of ['recipient', 'sender', 'footer'] as const)
      if (format !== 'pdf' && file[key] !== undefined)
        refuse(key, phrase('is only for a .pdf file', 'gilt nur für eine .pdf-Datei'));
    if (file[source] === undefined)
      refuse(source, phrase(`is needed for a .${format} file`, `ist für eine .${format}-Datei erforderlich`));
    else if (file.text?.trim() === '') refuse('text', phrase('is empty', 'ist leer'));
  });
export type FileToWrite = z.infer<typeof FileToWrite>;
