import mongoose from 'mongoose';
import { limits } from '../../schemas/limits.ts';
import { required, schemaOptions } from '../database.ts';

/** A link in the making. */
export interface OfferRecord {
  /** That of the link, so that an account has one offer at a time. */
  _id: string;
  workspace: string;
  bot: string;
  name: string;
  tokenHash: string;
  /** Who has confirmed it, and was shown the code. */
  owner: string | null;
  codeHash: string | null;
  guesses: number;
  expiresAt: Date;
}

const Offers = mongoose.model(
  'MsTeamsOffer',
  new mongoose.Schema<OfferRecord>(
    {
      _id: required,
      workspace: required,
      bot: required,
      name: String,
      tokenHash: required,
      owner: String,
      codeHash: String,
      guesses: Number,
      expiresAt: Date,
    },
    schemaOptions,
  )
    .index({ tokenHash: 1 })
    .index({ expiresAt: 1 }, { expireAfterSeconds: 0 }),
  'msteams_offers',
);

const open = () => ({ expiresAt: { $gt: new Date() }, guesses: { $lt: limits.msTeamsGuesses } });

export async function saveOffer(offer: OfferRecord): Promise<void> {
  await Offers.replaceOne({ _id: offer._id }, offer, { upsert: true });
}

export function findOffer(tokenHash: string): Promise<OfferRecord | null> {
  return Offers.findOne({ tokenHash, ...open() }).lean();
}

/** False if it has lapsed, or another member has confirmed it. */
export async function confirmOffer(tokenHash: string, owner: string, codeHash: string): Promise<boolean> {
  const filter = { tokenHash, owner: { $in: [null, owner] }, ...open() };
  return (await Offers.updateOne(filter, { owner, codeHash })).matchedCount === 1;
}

/** Counts before the code is compared, so that guesses in parallel count too. */
export function countGuess(id: string): Promise<OfferRecord | null> {
  return Offers.findOneAndUpdate({ _id: id, ...open() }, { $inc: { guesses: 1 } }).lean();
}

/** Those that the member has confirmed, whose code would still make a link. */
export async function removeOffersOf(owner: string): Promise<void> {
  await Offers.deleteMany({ owner });
}

export async function removeOffer(id: string): Promise<void> {
  await Offers.deleteOne({ _id: id });
}
