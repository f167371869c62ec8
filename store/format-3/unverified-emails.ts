import type mongoose from 'mongoose';

interface Workspace {
  _id: string;
  first?: true;
  owner: string;
  members: { id: string; account?: string }[];
}

/**
 * Marks the members whose account has not proved its email. The first admin counts as verified, since their link
 * came from the operator.
 */
export async function markUnverifiedEmails(db: mongoose.mongo.Db): Promise<void> {
  const accounts = db.collection<{ _id: string; emailVerified: boolean }>('accounts');
  const workspaces = db.collection<Workspace>('workspaces');
  const first = await workspaces.findOne({ first: true });
  const firstAdmin = first?.members.find(({ id }) => id === first.owner)?.account;
  if (firstAdmin) await accounts.updateOne({ _id: firstAdmin }, { $set: { emailVerified: true } });
  for await (const { _id: account } of accounts.find({ emailVerified: { $ne: true } })) {
    await workspaces.updateMany(
      { 'members.account': account },
      { $set: { 'members.$.unverified': true }, $inc: { revision: 1 } },
    );
  }
}
