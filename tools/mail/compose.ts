import MailComposer, { type MailComposerOptions } from 'nodemailer/lib/mail-composer';
import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { contentTypeOf } from '../files/reading/media-type.ts';
import { GivenFile } from '../files/given-file.ts';
import type { FileContent, ReadContext } from '../service.ts';
import { Recipients } from './addresses.ts';

export const Subject = z.string().max(limits.subjectCharacters);

export const MailContent = z.strictObject({
  to: Recipients.apply(
    withHint,
    phrase(
      'One address, several with commas between them, or a list.',
      'Eine Adresse, mehrere mit Kommas dazwischen oder eine Liste.',
    ),
  ),
  cc: Recipients.optional(),
  bcc: Recipients.optional(),
  text: z.string().max(limits.documentCharacters).optional(),
  html: z.string().max(limits.documentCharacters).optional().meta({ contentMediaType: 'text/html' }),
  attachments: z
    .union([GivenFile, z.array(GivenFile).max(limits.attachmentsPerMail)])
    .optional()
    .apply(withHint, phrase('Files of this run, or their ids.', 'Dateien dieses Laufs oder ihre IDs.')),
});

export interface Outgoing extends z.output<typeof MailContent> {
  subject?: string;
  inReplyTo?: string;
  references?: string[];
}

export function recipientsOf({ to, cc = [], bcc = [] }: Outgoing): string[] {
  return [...new Set([...to, ...cc, ...bcc].map(({ address }) => address))];
}

/** What makes a mail an answer to another. A stranger wrote its headers, so only well-formed ids pass. */
export function answerTo(subject: string, header: (name: string) => string | undefined): Partial<Outgoing> {
  const idsIn = (name: string) => header(name)?.match(/<[!-;=?-~]{1,500}>/g) ?? [];
  const [inReplyTo] = idsIn('message-id');
  return {
    subject: (/^(re|aw):/i.test(subject) ? '' : 'Re: ') + subject.slice(0, limits.subjectCharacters),
    inReplyTo,
    references: [...idsIn('references').slice(-20), ...(inReplyTo ? [inReplyTo] : [])],
  };
}

/** Refuses a mail that is over a limit, and gives its attachments. */
export async function openAttachments(
  mail: Outgoing,
  openFile: ReadContext['openFile'],
): Promise<FileContent[]> {
  if (recipientsOf(mail).length > limits.recipientsPerMail) {
    throw new ToolFault(
      'refused',
      phrase(
        `a mail has at most ${limits.recipientsPerMail} recipients`,
        `Eine E-Mail darf höchstens ${limits.recipientsPerMail} Empfänger haben`,
      ),
    );
  }
  const files = [];
  let size = 0;
  for (const [index, given] of [mail.attachments ?? []].flat().entries()) {
    const file = await openFile(given);
    if (!file)
      throw new ToolFault(
        'refused',
        phrase(
          `attachment ${index + 1} is no file of this run`,
          `Anhang ${index + 1} ist keine Datei dieses Laufs`,
        ),
      );
    size += file.bytes.length;
    if (size > limits.mailBytes) {
      throw new ToolFault(
        'refused',
        phrase(
          `the attachments are larger than the limit of ${describeBytes(limits.mailBytes)}`,
          `Die Anhänge sind größer als die erlaubten ${describeBytes(limits.mailBytes)}`,
        ),
      );
    }
    files.push(file);
  }
  return files;
}

export const subjectLineOf = ({ subject }: Outgoing) => subject?.replace(/[\s\p{Cc}]+/gu, ' ').trim();

export async function compose(
  mail: Outgoing & Pick<MailComposerOptions, 'from' | 'messageId' | 'headers'>,
  openFile: ReadContext['openFile'],
  { keepBcc = false } = {},
): Promise<Buffer> {
  const attachments = (await openAttachments(mail, openFile)).map((file) => ({
    filename: file.name,
    contentType: contentTypeOf(file),
    content: file.bytes,
    contentDisposition: 'attachment',
  }));
  const node = new MailComposer({
    ...mail,
    subject: subjectLineOf(mail),
    attachments,
    newline: 'windows',
    disableFileAccess: true,
    disableUrlAccess: true,
  }).compile();
  node.keepBcc = keepBcc;
  return node.build();
}
