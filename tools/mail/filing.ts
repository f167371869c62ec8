import type { ImapFlow } from 'imapflow';
import { z } from 'zod';
import { isJsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { ToolFault } from '../faults.ts';
import { writeTool, type OwnWrite } from '../service.ts';
import { findFolder, Folder } from './folders.ts';
import { confirmed } from './imap.ts';
import { mailboxEffect } from './session.ts';
import { describeMails, findMail, gone, idOf, MailId, nextUidOf, uidsFrom, type Located } from './summary.ts';

/** How a mail is recognised after its move, when its number is gone. */
const MoveMemory = z.object({ fingerprint: z.string(), firstUid: z.number() });

export const move = writeTool({
  description: phrase(
    'Moves a mail to another folder, where it has a new id.',
    'Verschiebt eine E-Mail in einen anderen Ordner, wo sie eine neue ID hat.',
  ),
  input: z.strictObject({ id: MailId, folder: Folder }),
  result: '{ id, folder }',
  destinations: ['folder'],
  // A number names one mail in one folder, so a second move finds nothing to move.
  recovery: 'repeat',
  prepare: ({ id, folder }, context) =>
    mailboxEffect(context, async (client) => {
      // Copying and deleting instead could leave two mails, or purge others that are marked as deleted.
      if (!['MOVE', 'IMAP4rev2'].some((name) => client.capabilities.has(name))) {
        throw new ToolFault(
          'refused',
          phrase(
            'the mail server cannot move mail (it lacks the extension MOVE)',
            'Der Mailserver kann keine E-Mails verschieben (ihm fehlt die Erweiterung MOVE)',
          ),
        );
      }
      const path = await findFolder(client, folder);
      const firstUid = await nextUidOf(client, await client.mailboxOpen(path, { readOnly: true }));
      const mail = await findMail(client, id, false);
      const memory = await context.remember('move', () =>
        Promise.resolve({ fingerprint: (mail ?? gone(id)).fingerprint, firstUid }),
      );
      const done = (movedId: string) => ({ id: movedId, folder: path });
      if (!mail || mail.folder.path === path) {
        const there = mail
          ? idOf(mail.folder, id.uid)
          : ((await findMoved(client, path, memory)) ?? gone(id));
        return () => Promise.resolve(done(there));
      }
      return async () => {
        const answer = await client.messageMove([id.uid], path, { uid: true });
        const { uidMap, uidValidity } = confirmed(
          client,
          answer,
          phrase('move the mail', 'die E-Mail zu verschieben'),
        );
        const uid = uidMap?.get(id.uid);
        if (uid && uidValidity) return done(idOf({ path, uidValidity }, uid));
        // A server also says OK if someone else has just taken the mail away.
        const there = await findMoved(client, path, memory).catch(() => undefined);
        if (there) return done(there);
        throw new ToolFault(
          'error',
          phrase(
            `the mail server agreed, but the mail was not found in "${path}"`,
            `Der Mailserver hat das Verschieben bestätigt, aber die E-Mail ist in „${path}“ nicht zu finden`,
          ),
        );
      };
    }),
});

/** The fingerprint counts only without an answer, since a device may give the same headers to several mails. */
export function isMovedBy({ folder, message, fingerprint }: Located, { memory, result }: OwnWrite): boolean {
  const moved = MoveMemory.safeParse(memory.move).data;
  if (!moved || message.uid < moved.firstUid) return false;
  return isJsonObject(result) && 'id' in result
    ? result.id === idOf(folder, message.uid)
    : moved.fingerprint === fingerprint;
}

async function findMoved(
  client: ImapFlow,
  path: string,
  { fingerprint, firstUid }: z.infer<typeof MoveMemory>,
) {
  const folder = await client.mailboxOpen(path, { readOnly: true });
  const arrivals = await describeMails(
    client,
    folder,
    (await uidsFrom(client, firstUid)).slice(0, limits.itemsPerList),
  );
  const found = arrivals.find((mail) => mail.fingerprint === fingerprint);
  return found && idOf(folder, found.message.uid);
}

export const flag = writeTool({
  description: phrase(
    'Marks a mail as read or unread, and flags it or takes its flag away.',
    'Kennzeichnet eine E-Mail als gelesen oder ungelesen und setzt oder entfernt ihre Markierung.',
  ),
  input: z
    .strictObject({ id: MailId, unread: z.boolean().optional(), flagged: z.boolean().optional() })
    .refine(
      ({ unread, flagged }) => (unread ?? flagged) !== undefined,
      saying(phrase('give "unread", "flagged" or both', 'braucht „unread“, „flagged“ oder beides')),
    ),
  result: '{ id }',
  destinations: [],
  recovery: 'repeat',
  prepare: ({ id, unread, flagged }, context) =>
    mailboxEffect(context, async (client) => {
      const { folder } = (await findMail(client, id, false)) ?? gone(id);
      if (folder.readOnly)
        throw new ToolFault(
          'refused',
          phrase(
            `the folder "${folder.path}" can only be read`,
            `Der Ordner „${folder.path}“ ist schreibgeschützt`,
          ),
        );
      const wanted = Object.entries({
        '\\Seen': unread === undefined ? unread : !unread,
        '\\Flagged': flagged,
      });
      return async () => {
        for (const [name, isSet] of wanted.filter(([, isSet]) => isSet !== undefined)) {
          const answer = await client[isSet ? 'messageFlagsAdd' : 'messageFlagsRemove']([id.uid], [name], {
            uid: true,
          });
          confirmed(client, answer, phrase('mark the mail', 'die E-Mail zu markieren'));
        }
        return { id: idOf(folder, id.uid) };
      };
    }),
});
