import { createHash } from 'node:crypto';
import type { Preferences } from '../../schemas/workspaces/members.ts';
import { database } from '../database.ts';
import { newId } from '../ids.ts';
import { authCollections } from './collections.ts';

// What Stellwerk itself reads and writes in better-auth's collections.

export interface AccountRecord extends Preferences {
  _id: string;
  name: string;
  email: string;
  emailVerified: boolean;
  createdAt: Date;
  disabled?: boolean;
  /** No reset link that was made up to this time works. */
  linksEndedAt?: Date;
}

const accounts = () => database().collection<AccountRecord>(authCollections.user);
const identities = () =>
  database().collection<{ _id: string; userId: string; providerId: string }>(authCollections.account);
const sessions = () => database().collection(authCollections.session);
/** A link's `value` is the id of its account. */
const links = () => database().collection<{ _id: string; value: string }>(authCollections.verification);

const identifierOf = (token: string) =>
  createHash('sha256').update(`reset-password:${token}`).digest('base64url');

const password = { providerId: 'credential' };

export function findAccount(which: { _id: string } | { email: string }): Promise<AccountRecord | null> {
  return accounts().findOne(which);
}

export function findAllAccounts(): Promise<AccountRecord[]> {
  return accounts().find().sort({ email: 1 }).toArray();
}

export async function changeAccount(
  _id: string,
  change: { disabled: boolean } | { emailVerified: true } | Preferences,
): Promise<void> {
  await accounts().updateOne({ _id }, { $set: change });
}

/**
 * Stores a link as better-auth would. A short command cannot load that library, which begins to build indexes
 * in the background and reports errors when the connection closes under them.
 */
export async function insertResetLink(
  account: string,
  token: string,
  terms: { expiresAt: Date; isOnlyForPassword: boolean },
): Promise<void> {
  const identifier = identifierOf(token);
  const now = new Date();
  const link = { _id: newId('aut'), identifier, value: account, ...terms, createdAt: now, updatedAt: now };
  await links().insertOne(link);
}

/** Whether this reset link only replaces the password, and says nothing about who owns the email. */
export async function isOnlyForPassword(token: string): Promise<boolean> {
  return (await links().countDocuments({ identifier: identifierOf(token), isOnlyForPassword: true })) > 0;
}

/**
 * Ends every reset link of the account, and gives the account. Null if the link made at `madeAt` had ended
 * before, so of several that are used at once exactly one counts.
 */
export function spendResetLink(_id: string, madeAt: Date): Promise<AccountRecord | null> {
  return accounts().findOneAndUpdate(
    { _id, disabled: { $ne: true }, linksEndedAt: { $not: { $gte: madeAt } } },
    { $set: { linksEndedAt: new Date() } },
  );
}

export async function removeAccountLinks(account: string): Promise<void> {
  await links().deleteMany({ value: account });
}

export async function removeSessions(userId: string): Promise<void> {
  await sessions().deleteMany({ userId });
}

export async function removeSession(token: string): Promise<void> {
  await sessions().deleteOne({ token });
}

/** The id of the record that holds the password. A reset makes a new one. */
export async function findPasswordId(userId: string): Promise<string | undefined> {
  return (await identities().findOne({ userId, ...password }))?._id;
}

export async function removePassword(userId: string): Promise<void> {
  await identities().deleteMany({ userId, ...password });
}

export async function removeProviderIdentities(userId: string): Promise<void> {
  await identities().deleteMany({ userId, providerId: { $ne: password.providerId } });
}

/** The account's own record goes last, so that a removal that was cut off can be repeated. */
export async function removeAccount(_id: string): Promise<void> {
  await Promise.all([identities().deleteMany({ userId: _id }), removeSessions(_id), removeAccountLinks(_id)]);
  await accounts().deleteOne({ _id });
}
