import mongoose from 'mongoose';
import { fingerprint } from '../../engine/fingerprint.ts';
import type { RunOwned, Stored } from '../../engine/records.ts';
import type { JsonObject } from '../../schemas/json.ts';
import type { Phrase } from '../../schemas/phrase.ts';
import { Mixed, ownedPaths, required, schemaOptions, unlessDuplicate } from '../database.ts';

/** What Stellwerk itself asks in a conversation. `run` is the reply that proposed it, which the card can outlast. */
export interface CardRecord extends RunOwned {
  _id: string;
  conversation: string;
  type: 'workflow' | 'document' | 'knowledge';
  state: 'pending' | 'confirmed' | 'declined' | 'denied';
  input: Stored<JsonObject>;
  /** The outside sources that the model had read. */
  origins: string[];
  workflow?: { id: string; key: string; name: string; version?: number };
  /** The id of the agent that gets the document. */
  agent?: string;
  comment?: string;
  /** What confirming has decided to start. */
  start?: { plan: string; version: number; viewers: string[] };
  /** What came of confirming: the id of a run, or the key of a note. */
  result?: string;
  error?: Phrase;
  /** It is decided, and may not have been carried out. Then the duty `cards` does that. */
  checkAt: Date | null;
  createdAt: Date;
}

const Cards = mongoose.model(
  'Card',
  new mongoose.Schema<CardRecord>(
    {
      ...ownedPaths,
      run: required,
      conversation: required,
      type: required,
      state: required,
      input: Mixed,
      origins: [String],
      workflow: Mixed,
      agent: String,
      comment: String,
      start: Mixed,
      result: String,
      error: Mixed,
      checkAt: Date,
      createdAt: Date,
    },
    schemaOptions,
  )
    .index({ run: 1 })
    .index({ checkAt: 1 }),
  'cards',
);

/** From the journal key of the model's call, so that asking again finds the same card. */
export const cardIdOf = (call: string): string => `crd_${fingerprint(call)}`;

export function findCard(id: string): Promise<CardRecord | null> {
  return Cards.findById(id).lean();
}

export function findCardsOf(...replies: string[]): Promise<CardRecord[]> {
  return Cards.find({ run: { $in: replies } }).lean();
}

export function insertCard(card: CardRecord): Promise<boolean> {
  return unlessDuplicate(Cards.insertMany([card], { lean: true }));
}

/** Null if it was decided before. */
export function decideCard(id: string, decision: Partial<CardRecord>): Promise<CardRecord | null> {
  return Cards.findOneAndUpdate({ _id: id, state: 'pending' }, decision, { returnDocument: 'after' }).lean();
}

export async function updateCard(
  id: string,
  change: Partial<Pick<CardRecord, 'result' | 'error' | 'checkAt'>>,
): Promise<void> {
  await Cards.updateOne({ _id: id }, change);
}

export function findCardsToCheck(count: number): Promise<CardRecord[]> {
  return Cards.find({ checkAt: { $lte: new Date() } })
    .limit(count)
    .lean();
}

export async function removeCardsOf(...replies: string[]): Promise<void> {
  await Cards.deleteMany({ run: { $in: replies } });
}
