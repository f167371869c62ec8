import { z } from 'zod';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { contentTypeOf } from '../files/reading/media-type.ts';
import type { MailboxApi } from '../microsoft/mailbox.ts';
import type { FileContent } from '../service.ts';
import { messagePath } from './messages.ts';

/** Graph takes a smaller attachment only in one request, and any other only in parts. */
const partBytes = 3 * 1024 * 1024;

/** Microsoft lists this among Graph's known issues, and says no more than 403 itself. */
function explain(api: MailboxApi, { name }: FileContent, fault: unknown): never {
  if (!api.shared || !(fault instanceof ToolFault && fault.kind === 'refused')) throw fault;
  const cause = phrase(
    `"${name}" has 3 MiB or more, which a shared mailbox takes only from an app's connection`,
    `„${name}“ ist mindestens 3 MiB groß. Das nimmt ein freigegebenes Postfach nur über die Verbindung einer App an`,
  );
  throw new ToolFault(
    'refused',
    phrase(`${en(cause)} (${en(fault.phrase)})`, `${de(cause)} (${de(fault.phrase)})`),
  );
}

export async function attach(api: MailboxApi, draftId: string, file: FileContent): Promise<void> {
  const path = `${messagePath(api, draftId)}/attachments`;
  const { name, bytes } = file;
  const contentType = contentTypeOf(file);
  if (bytes.length >= partBytes) {
    const json = { AttachmentItem: { attachmentType: 'file', name, contentType, size: bytes.length } };
    return uploadInParts(api, { path: `${path}/createUploadSession`, json }, bytes).catch((fault: unknown) =>
      explain(api, file, fault),
    );
  }
  const contentBytes = bytes.toString('base64');
  const json = { '@odata.type': '#microsoft.graph.fileAttachment', name, contentType, contentBytes };
  await api.request({ method: 'POST', path, json });
}

async function uploadInParts(api: MailboxApi, session: { path: string; json: object }, bytes: Buffer) {
  const Session = z.object({ uploadUrl: z.url({ protocol: /^https?$/ }) });
  const { uploadUrl } = await api.fetch(Session, { method: 'POST', ...session });
  for (let from = 0; from < bytes.length; from += partBytes) {
    const part = bytes.subarray(from, from + partBytes);
    await api.transfers.request({
      method: 'PUT',
      path: uploadUrl,
      headers: { 'content-range': `bytes ${from}-${from + part.length - 1}/${bytes.length}` },
      body: { type: 'application/octet-stream', bytes: part },
    });
  }
}
