import { z } from 'zod';
import { isEncoding } from '../../schemas/encodings.ts';
import { withHint } from '../../schemas/hints.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { ToolFault } from '../faults.ts';
import { defineBuiltin } from '../tool.ts';
import { GivenFile, noSuchFile } from './given-file.ts';

export const fileTools = [
  defineBuiltin({
    name: 'files.read',
    description: phrase(
      'Gives the text of a file of this run, and the rows of a CSV file or a workbook.',
      'Liefert den Text einer Datei dieses Laufs und die Zeilen einer CSV-Datei oder Arbeitsmappe.',
    ),
    readOnly: true,
    external: true,
    timeoutSeconds: 120,
    input: z.strictObject({
      file: GivenFile.apply(withHint, phrase('A file, or its id.', 'Eine Datei oder ihre ID.')),
      encoding: z
        .string()
        .trim()
        .refine(
          isEncoding,
          saying(
            phrase(
              'is no known encoding. Name one such as "windows-1252"',
              'ist keine bekannte Kodierung. Nennen Sie eine wie „windows-1252“',
            ),
          ),
        )
        .optional()
        .apply(
          withHint,
          phrase(
            'Of a text or CSV file that is not UTF-8, such as windows-1252.',
            'Für eine Text- oder CSV-Datei, die nicht UTF-8 ist, etwa windows-1252.',
          ),
        ),
    }),
    async run({ file, encoding }, { readFile }) {
      const found = await readFile(file, encoding);
      if (!found) throw noSuchFile();
      const { name: fileName, reading } = found;
      if (reading.kind !== 'text') {
        const reason =
          reading.kind === 'image'
            ? phrase(
                'It is a picture without legible text. Let an agent step look at it.',
                'Es ist ein Bild ohne lesbaren Text. Lassen Sie es von einem Agentenschritt ansehen.',
              )
            : reading.reason;
        throw new ToolFault(
          'refused',
          phrase(
            `"${fileName}" cannot be read. ${en(reason)}`,
            `„${fileName}“ lässt sich nicht lesen. ${de(reason)}`,
          ),
        );
      }
      const tables = (reading.tables ?? []).map(({ name, rows }) => ({ name: name ?? fileName, rows }));
      return { result: { text: reading.text, tables }, origins: ['files.read'] };
    },
  }),
];
