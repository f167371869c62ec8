import { TextDecoder } from '@exodus/bytes/encoding.js';
import PostalMime, { type Address, type Attachment, type Email } from 'postal-mime';
import { type Content, type DocumentFile, type Reading, requireWithinLimit, Unreadable } from '../reading.ts';
import { htmlToText } from './html.ts';
import { withUnixLineEnds } from './text.ts';

type ReadAttachment = (file: DocumentFile) => Promise<Reading>;

// The library uses the global decoder, and that of Node 20 loses the euro sign of Windows-1252.
// The replacement stays in the parsing thread.
Object.assign(globalThis, { TextDecoder });

const lineFeed = 0x0a;

export async function readMail(bytes: Uint8Array, read: ReadAttachment): Promise<Content> {
  const mail = await PostalMime.parse(bytes, { forceRfc822Attachments: true });
  const headers = showHeaders(mail);
  // Without line feeds, the whole file passes for its first header.
  if (headers === '' || !bytes.includes(lineFeed)) {
    throw new Unreadable('has no readable mail headers. Save the mail as .eml from the mail program.');
  }
  let text = `${headers}\n\n${showBody(mail)}`.trim().normalize();
  if (text.includes('\uFFFD')) {
    throw new Unreadable(
      'has characters that do not fit its stated encoding. Save the original mail as .eml again, or its text as UTF-8.',
    );
  }
  for (const attachment of mail.attachments) {
    text += `\n\n${await showAttachment(attachment, read)}`;
    requireWithinLimit(text.length);
  }
  return { text };
}

function showHeaders(mail: Email): string {
  const headers = {
    From: mail.from && showAddress(mail.from),
    'Reply-To': mail.replyTo?.map(showAddress).join(', '),
    To: mail.to?.map(showAddress).join(', '),
    Cc: mail.cc?.map(showAddress).join(', '),
    // As written, since converting to UTC can change the day.
    Date: mail.headers.find(({ key }) => key === 'date')?.value,
    Subject: mail.subject,
  };
  return Object.entries(headers)
    .flatMap(([name, value]) => (value ? `${name}: ${value}` : []))
    .join('\n');
}

function showAddress({ name, address, group }: Address): string {
  if (group) return `${name}: ${group.map(showAddress).join(', ')};`;
  return name ? `${name} <${address}>` : address;
}

/** HTML first: it is what the recipient saw, and the plain part is often just a pointer to it. */
function showBody({ html = '', text = '' }: Email): string {
  return htmlToText(html).trim() || withUnixLineEnds(text).trim();
}

async function showAttachment(attachment: Attachment, read: ReadAttachment): Promise<string> {
  const { filename, mimeType: type, content } = attachment;
  const name = filename ?? 'unnamed';
  const bytes = typeof content === 'string' ? Buffer.from(content) : new Uint8Array(content);
  const reading = await read({ name, type, bytes });
  switch (reading.kind) {
    case 'text':
      return `[Attachment "${name}"]\n${reading.text}\n[End of attachment "${name}"]`;
    case 'image':
      return `[Attachment "${name}" is a picture, which was not read]`;
    case 'unreadable':
      return `[Attachment ${reading.reason}]`;
  }
}
