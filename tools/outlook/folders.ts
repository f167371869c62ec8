import { z } from 'zod';
import { didYouMean } from '../../schemas/check.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { ToolFault } from '../faults.ts';
import { apiPath } from '../http/api.ts';
import { fold, namesIn } from '../microsoft/api.ts';
import type { MailboxApi } from '../microsoft/mailbox.ts';

export const FolderPath = z
  .string()
  .max(1000)
  .regex(/[^\s/\\]/, saying(phrase('must be the name of a folder', 'muss der Name eines Ordners sein')));

const Folder = z.object({ id: z.string(), displayName: z.string() });

/** Graph knows these in a mailbox of any language. */
const wellKnown = ['inbox', 'archive', 'drafts', 'sentitems', 'deleteditems', 'junkemail'];

/** The folders whose mail Outlook deletes. */
export const bins = ['deleteditems', 'junkemail'];

export const folderPath = (api: MailboxApi, id: string) => api.root + apiPath`/mailFolders/${id}`;

/** The id of a folder such as `Inbox/Invoices`. */
export async function folderIdOf(api: MailboxApi, path: string): Promise<string> {
  const names = namesIn(path);
  const top = fold(names[0] ?? '').replace(' ', '');
  const isWellKnown = wellKnown.includes(top);
  let id = isWellKnown ? (await api.fetch(Folder, { path: folderPath(api, top) })).id : '';
  for (const name of names.slice(Number(isWellKnown))) {
    const list = id ? `${folderPath(api, id)}/childFolders` : `${api.root}/mailFolders`;
    const { items } = await api.list(Folder, { path: list, query: { $top: 250 } });
    const found = items.find(({ displayName }) => fold(displayName) === fold(name));
    if (!found) {
      const others = items.map(({ displayName }) => displayName);
      const remedy = didYouMean(
        name,
        others,
        phrase(
          'Give its whole path, such as Inbox/Invoices',
          'Geben Sie den ganzen Pfad an, etwa Inbox/Rechnungen',
        ),
      );
      throw new ToolFault(
        'refused',
        phrase(
          `there is no folder "${path}". ${en(remedy)}`,
          `Es gibt keinen Ordner „${path}“. ${de(remedy)}`,
        ),
      );
    }
    id = found.id;
  }
  return id;
}
