import mongoose from 'mongoose';
import type { Member } from '../../schemas/workspaces/members.ts';
import { required, schemaOptions } from '../database.ts';

type MemberRecord = Omit<Member, 'id'> & { _id: string };

const Members = mongoose.model(
  'Member',
  new mongoose.Schema<MemberRecord>(
    { _id: required, workspace: required, name: required, email: String, role: required },
    schemaOptions,
  ).index({ workspace: 1, email: 1 }),
  'members',
);

/** Finds a member by id or by email, however the email is typed. */
export async function findMember(workspace: string, idOrEmail: string): Promise<Member | null> {
  const name = idOrEmail.trim().toLowerCase();
  const record = await Members.findOne({ workspace, [name.includes('@') ? 'email' : '_id']: name }).lean();
  if (!record) return null;
  const { _id: id, ...member } = record;
  return { id, ...member };
}

export async function saveMember({ id, ...member }: Member): Promise<void> {
  await Members.updateOne({ _id: id }, member, { upsert: true });
}
