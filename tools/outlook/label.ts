import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { ToolFault } from '../faults.ts';
import { fold, ifUnchanged } from '../microsoft/api.ts';
import { mailbox, MailboxApi } from '../microsoft/mailbox.ts';
import { alreadyDone, writeTool, type Effect } from '../service.ts';
import { bins, folderIdOf, FolderPath } from './folders.ts';
import { findMessage, MessageId, messagePath, noSuchMail, refOf, type Message } from './messages.ts';

const Name = z
  .string()
  .trim()
  .min(1)
  .max(255)
  .regex(
    /^[^,;]*$/,
    saying(
      phrase(
        'cannot have a comma or a semicolon. Give several as a list',
        'darf weder Komma noch Semikolon enthalten. Geben Sie mehrere als Liste an',
      ),
    ),
  );
const Names = z
  .union([Name, z.array(Name).max(100)])
  .default([])
  .apply(
    withHint,
    phrase('Names of categories, `UNREAD` or `INBOX`.', 'Namen von Kategorien, `UNREAD` oder `INBOX`.'),
  );

/** They mean what Gmail's labels of these names do. */
const [unread, inbox] = ['unread', 'inbox'];

export const label = writeTool({
  description: phrase(
    'Adds and removes categories of a mail, and moves it. Removing UNREAD marks it as read, and removing INBOX archives it.',
    'Vergibt und entfernt Kategorien einer E-Mail und verschiebt sie. Ohne UNREAD gilt sie als gelesen, ohne INBOX als archiviert.',
  ),
  input: z.strictObject({
    id: MessageId,
    add: Names,
    remove: Names,
    folder: FolderPath.optional().apply(
      withHint,
      phrase('The folder to move it to, such as `Inbox/Booked`.', 'Der Zielordner, etwa `Inbox/Gebucht`.'),
    ),
    mailbox,
  }),
  result: '{ id, threadId }',
  destinations: ['mailbox', 'folder'],
  recovery: 'repeat',
  async prepare(input, context) {
    const api = new MailboxApi(context, input.mailbox);
    const [add, remove] = [[input.add].flat(), [input.remove].flat().map(fold)];
    if (!add.length && !remove.length && !input.folder)
      throw new ToolFault(
        'refused',
        phrase(
          'it needs "add", "remove" or "folder"',
          'Es muss „add“, „remove“ oder „folder“ angegeben sein',
        ),
      );
    const message = (await findMessage(api, input.id)) ?? noSuchMail();
    const destinationId = await destinationOf(api, message, input.folder, add, remove);
    // By this, the folder's event knows that the workflow itself has brought the mail.
    if (destinationId) await context.remember('movedMail', () => Promise.resolve(message.id));
    const json = patchOf(message, add, remove);
    const path = messagePath(api, input.id);
    const move = destinationId && { method: 'POST', path: `${path}/move`, json: { destinationId } };
    const result = refOf(message);
    if (!json) return move ? api.effect(move, () => result) : alreadyDone(result);
    // With If-Match, a category that someone adds meanwhile is not dropped.
    const headers = ifUnchanged(message);
    const patch = await api.effect({ method: 'PATCH', path, headers, json }, () => result);
    return move ? followedBy(patch, () => api.effect(move, () => result)) : patch;
  },
});

/** Undefined if the mail stays where it is. */
async function destinationOf(
  api: MailboxApi,
  { parentFolderId }: Message,
  folder: string | undefined,
  add: string[],
  remove: string[],
): Promise<string | undefined> {
  const archives = remove.includes(inbox) && parentFolderId === (await folderIdOf(api, inbox));
  const path = folder ?? (add.map(fold).includes(inbox) ? inbox : archives && 'archive');
  if (!path) return undefined;
  const id = await folderIdOf(api, path);
  for (const bin of bins) {
    if (id === (await folderIdOf(api, bin)))
      throw new ToolFault(
        'refused',
        phrase(
          `it does not move mail to "${path}", since Outlook deletes such mail`,
          `E-Mails werden nicht nach „${path}“ verschoben, da Outlook sie dort löscht`,
        ),
      );
  }
  return id === parentFolderId ? undefined : id;
}

/** Undefined if the mail is as it should be. */
function patchOf(message: Message, add: string[], remove: string[]) {
  const before = [...message.categories, ...(message.isRead ? [] : [unread])];
  const names = new Map(before.map((name) => [fold(name), name]));
  for (const name of add) if (fold(name) !== inbox && !names.has(fold(name))) names.set(fold(name), name);
  for (const name of remove) names.delete(name);
  if (names.size === before.length && before.every((name) => names.has(fold(name)))) return undefined;
  const isRead = !names.delete(unread);
  return { isRead, categories: [...names.values()] };
}

/** Once the first has taken effect, a refusal of the second no longer means that nothing happened. */
function followedBy(first: Effect, second: () => Promise<Effect>): Effect {
  return {
    abandon: () => first.abandon(),
    async send() {
      await first.send();
      try {
        const effect = await second();
        return await effect.send().finally(() => effect.abandon());
      } catch (fault) {
        throw fault instanceof ToolFault
          ? new ToolFault(
              'error',
              phrase(
                `it was marked but not moved: ${en(fault.phrase)}`,
                `Die E-Mail wurde markiert, aber nicht verschoben: ${de(fault.phrase)}`,
              ),
            )
          : fault;
      }
    },
  };
}
