import mongoose from 'mongoose';
import type { Bot } from '../../schemas/msteams/bots.ts';
import type { Phrase } from '../../schemas/phrase.ts';
import { Mixed, ownedPaths, required, schemaOptions, unlessDuplicate, type Owned } from '../database.ts';

export interface BotRecord extends Owned, Omit<Bot, 'endpoint'> {
  /** Part of its endpoint. */
  _id: string;
  sealedSecret: string;
}

const Bots = mongoose.model(
  'MsTeamsBot',
  new mongoose.Schema<BotRecord>(
    {
      ...ownedPaths,
      key: required,
      agent: String,
      appId: required,
      tenantId: required,
      hosting: required,
      sealedSecret: required,
      failure: Mixed,
    },
    schemaOptions,
  ).index({ workspace: 1, key: 1 }, { unique: true }),
  'msteams_bots',
);

export function findBot(id: string): Promise<BotRecord | null> {
  return Bots.findById(id).lean();
}

export function findBotsOf(workspace: string): Promise<BotRecord[]> {
  return Bots.find({ workspace }).lean();
}

/** False if another bot has just taken its key. */
export function saveBot(bot: BotRecord): Promise<boolean> {
  return unlessDuplicate(Bots.replaceOne({ _id: bot._id }, bot, { upsert: true }));
}

/** Without `message`, it went well. */
export async function noteFailure(id: string, message?: Phrase): Promise<void> {
  await Bots.updateOne({ _id: id }, { failure: message ? { at: new Date().toISOString(), message } : null });
}

export async function removeBot(id: string): Promise<void> {
  await Bots.deleteOne({ _id: id });
}
