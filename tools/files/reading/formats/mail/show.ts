import { en, phrase } from '../../../../../schemas/phrase.ts';
import { unpackLines, type Word } from '../../pages/layout.ts';
import {
  type Content,
  type DocumentFile,
  type Reading,
  requireWithinLimit,
  Unreadable,
} from '../../reading.ts';
import { htmlToText } from '../html.ts';
import { withUnixLineEnds } from '../text.ts';

export interface Mail {
  headers: Record<string, string | undefined>;
  html?: string;
  text?: string;
  attachments: Iterable<DocumentFile>;
}

export type ReadAttachment = (file: DocumentFile) => Promise<Reading>;

export async function showMail(mail: Mail, read: ReadAttachment): Promise<Content> {
  const headers = Object.entries(mail.headers).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
  if (headers.length === 0) throw noHeaders();
  // HTML first: it is what the recipient saw, and the plain part is often just a pointer to it.
  const body = htmlToText(mail.html ?? '').trim() || withUnixLineEnds(mail.text ?? '').trim();
  let text = `${headers.join('\n')}\n\n${body}`.trim().normalize();
  if (text.includes('\uFFFD')) {
    throw new Unreadable(
      phrase(
        'has characters that do not fit its stated encoding. Save the original mail as .eml again, or its text as UTF-8.',
        'enthält Zeichen, die nicht zur angegebenen Kodierung passen. Speichern Sie die ursprüngliche E-Mail erneut als .eml oder ihren Text als UTF-8.',
      ),
    );
  }
  let visibleText = text;
  for (const attachment of mail.attachments) {
    const reading = await read(attachment);
    text += `\n\n${showAttachment(attachment.name, reading)}`;
    if (reading.kind === 'text') visibleText += `\n\n${visibleTextOf(reading)}`;
    requireWithinLimit(text.length);
  }
  return text === visibleText ? { text } : { text, visibleText };
}

export function noHeaders(): Unreadable {
  return new Unreadable(
    phrase(
      'has no readable mail headers. Save the mail as .eml from the mail program.',
      'hat keine lesbaren Kopfzeilen einer E-Mail. Speichern Sie die E-Mail im Mailprogramm als .eml.',
    ),
  );
}

function showAttachment(name: string, reading: Reading): string {
  switch (reading.kind) {
    case 'text':
      return `[Attachment "${name}"]\n${reading.text}\n[End of attachment "${name}"]`;
    case 'image':
      return `[Attachment "${name}" is a picture without legible text]`;
    case 'unreadable':
      return `[Attachment ${en(reading.reason)}]`;
  }
}

function visibleTextOf({ text, visibleText, layout }: Content): string {
  return layout ? unpackLines(layout).flat().map(showLine).join('\n') : (visibleText ?? text);
}

/** Two spaces part columns, since digits with a single space between them can be one number. */
function showLine(words: Word[]): string {
  const spaced = words.map(({ text, x, width }, index) => {
    const gap = (words[index + 1]?.x ?? x) - (x + width);
    return gap > (1.5 * width) / text.length ? `${text} ` : text;
  });
  return spaced.join(' ');
}
