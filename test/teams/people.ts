import { setTimeout as sleep } from 'node:timers/promises';
import type mongoose from 'mongoose';
import { Browser } from '../support/browser.ts';
import { Client } from '../support/client.ts';
import type { Instance } from '../support/instance.ts';
import type { MailSink } from '../support/mail-sink.ts';

export const password = 'a long enough password';

export type Person = Client & { id: string; email: string; workspace: string; browser: Browser };

let count = 0;
export const newEmail = () => `person-${++count}@example.com`;
export const tokenOf = (link: string) => link.slice(link.lastIndexOf('/') + 1);

/** Without an invitation, that needs open sign-up, and gives the admin of an empty workspace. */
export async function signUp(url: string, email = newEmail(), invitation?: string): Promise<Person> {
  const browser = new Browser(url);
  const account = await browser.call('POST', '/account', { name: email, email, password, invitation });
  if (account.status !== 201) throw new Error(`Sign-up answered ${JSON.stringify(account.body)}`);
  const [{ id: workspace, member: id }] = account.body.workspaces;
  const { key } = (await browser.call('POST', '/keys', { name: 'Test' })).body;
  return Object.assign(new Client(url, key), { id, email, workspace, browser });
}

export async function invited(admin: Client, role: 'admin' | 'user' = 'user'): Promise<Person> {
  const { url, email } = await admin.ok('POST', '/invitations', { email: newEmail(), role });
  return signUp(admin.url, email, tokenOf(url));
}

/** Where there is a mail server, the link comes by mail alone. */
export async function invitedByMail(
  admin: Client,
  mails: MailSink,
  role: 'admin' | 'user' = 'user',
): Promise<Person> {
  const { email } = await admin.ok('POST', '/invitations', { email: newEmail(), role });
  return signUp(admin.url, email, tokenOf((await mails.take(email)).link));
}

export async function inDatabase<T>(
  instance: Instance,
  use: (db: mongoose.mongo.Db) => Promise<T>,
): Promise<T> {
  // Loaded only here, since it takes long and most files that import this one never need it.
  const { mongo } = (await import('mongoose')).default;
  const client = new mongo.MongoClient(instance.mongoUri);
  try {
    return await use(client.db());
  } finally {
    await client.close();
  }
}

/**
 * For a change to keys, workspaces, workflows, installations or integrations. The instance caches those for a
 * second (store/sole-use.ts), so this waits until it is sure to see the change.
 */
export async function changeCachedRecords(
  instance: Instance,
  change: (db: mongoose.mongo.Db) => Promise<unknown>,
): Promise<void> {
  await inDatabase(instance, change);
  await sleep(1000);
}

export function allStoredText(instance: Instance): Promise<string> {
  return inDatabase(instance, async (db) =>
    JSON.stringify(await Promise.all((await db.collections()).map((each) => each.find().toArray()))),
  );
}
