import type { ImapFlow } from 'imapflow';
import { z } from 'zod';
import { didYouMean } from '../../schemas/check.ts';
import { withHint } from '../../schemas/hints.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';

export const Folder = z
  .string()
  .trim()
  .min(1)
  .max(500)
  .apply(
    withHint,
    phrase(
      'A folder by its path, or one of Inbox, Sent, Drafts, Archive, Junk and Trash in any mailbox.',
      'Der Pfad eines Ordners. Inbox, Sent, Drafts, Archive, Junk und Trash gelten in jedem Postfach.',
    ),
  );

export async function listFolders(client: ImapFlow): Promise<{ path: string; role: string | null }[]> {
  return (await client.list())
    .filter(({ flags }) => !flags.has('\\Noselect'))
    .map(({ path, specialUse }) => ({ path, role: specialUse?.slice(1) ?? null }));
}

/** The path of the folder that a person means. */
export async function findFolder(client: ImapFlow, name: string): Promise<string> {
  const fold = (text: string | null) => text?.normalize().toLowerCase();
  if (fold(name) === 'inbox') return 'INBOX';
  const folders = await listFolders(client);
  const alike = folders.filter(({ path }) => fold(path) === fold(name));
  const found =
    folders.find(({ role }) => fold(role) === fold(name)) ??
    folders.find(({ path }) => path === name) ??
    (alike.length === 1 ? alike[0] : undefined);
  if (found) return found.path;
  const paths = folders.map(({ path }) => path);
  const remedy = didYouMean(name, paths, phrase('Create it first', 'Legen Sie ihn zuerst an'));
  throw new ToolFault(
    'refused',
    phrase(
      `the mailbox has no folder "${name}". ${en(remedy)}`,
      `Das Postfach hat keinen Ordner „${name}“. ${de(remedy)}`,
    ),
  );
}
