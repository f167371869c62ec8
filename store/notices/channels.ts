import mongoose from 'mongoose';
import type { Channel } from '../../schemas/notices/notices.ts';
import type { Phrase } from '../../schemas/phrase.ts';
import { Mixed, ownedPaths, schemaOptions, type Owned } from '../database.ts';

/** How one member wants to be told. Without a record, by mail. */
export interface ChannelsRecord extends Owned {
  /** The member's id. */
  _id: string;
  mail?: boolean;
  webhookHost?: string | null;
  /** Its address and its signing secret. */
  sealedWebhook?: string | null;
  failures?: Partial<Record<Channel, { at: string; message: Phrase } | null>>;
}

const Channels = mongoose.model(
  'Channels',
  new mongoose.Schema<ChannelsRecord>(
    { ...ownedPaths, mail: Boolean, webhookHost: String, sealedWebhook: String, failures: Mixed },
    schemaOptions,
  ),
  'channels',
);

export async function loadChannels(holder: Owned): Promise<ChannelsRecord> {
  return (await Channels.findById(holder.owner).lean()) ?? { _id: holder.owner, ...holder };
}

export async function saveChannels(holder: Owned, change: Partial<ChannelsRecord>): Promise<void> {
  await Channels.updateOne({ _id: holder.owner }, { $set: change, $setOnInsert: holder }, { upsert: true });
}

/** Without `failure`, it went well. */
export function noteDelivery(holder: Owned, channel: Channel, failure?: Phrase): Promise<void> {
  const noted = failure === undefined ? null : { at: new Date().toISOString(), message: failure };
  return saveChannels(holder, { [`failures.${channel}`]: noted });
}

export async function removeChannels({ owner }: Owned): Promise<void> {
  await Channels.deleteOne({ _id: owner });
}
