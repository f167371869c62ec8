import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { FileContent, ReadContext } from '../service.ts';
import { GivenFile, noSuchFile } from './given-file.ts';
import { mediaTypeOf } from './reading/media-type.ts';

/** How a tool that uploads is given its content. It also has an optional `name`. */
export const fileOrText = {
  file: GivenFile.optional().apply(
    withHint,
    phrase('A file of this run, or its id.', 'Eine Datei dieses Laufs oder ihre ID.'),
  ),
  text: z
    .string()
    .optional()
    .apply(
      withHint,
      phrase('Instead of `file`: the content of a text file.', 'Statt `file`: der Inhalt einer Textdatei.'),
    ),
};
type FileOrText = z.output<z.ZodObject<typeof fileOrText>> & { name?: string };

export const hasFileOrText = ({ file, text, name }: FileOrText) =>
  file === undefined ? text !== undefined && name !== undefined : text === undefined;
export const lacksFileOrText = phrase(
  'needs either "file", or "text" and "name"',
  'braucht entweder „file“ oder „text“ und „name“',
);

export async function contentOf(
  { file, text = '', name }: FileOrText,
  { openFile }: ReadContext,
): Promise<FileContent> {
  if (file === undefined && name !== undefined)
    return { name, type: mediaTypeOf({ name, declaredType: 'text/plain' }), bytes: Buffer.from(text) };
  const content = await openFile(file);
  if (!content) throw noSuchFile();
  return { ...content, name: name ?? content.name };
}
