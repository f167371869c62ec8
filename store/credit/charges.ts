import mongoose from 'mongoose';
import type { Dimension } from '../../schemas/credit/credit.ts';
import type { MicroEur } from '../../schemas/credit/euros.ts';
import { ownedPaths, required, schemaOptions, type Owned } from '../database.ts';
import type { Purpose } from './ledgers.ts';

export interface Cost {
  cost: MicroEur;
  inputTokens: number;
  outputTokens: number;
  /** The provider never reported what the call used, so it costs what was reserved. */
  isEstimate: boolean;
}

/** One model call. It holds nothing of its run's content, and outlives the run. */
interface Charge extends Purpose, Cost {
  /** The id of the reservation that it settles. */
  _id: string;
}

const Charges = mongoose.model(
  'Charge',
  new mongoose.Schema<Charge>(
    {
      ...ownedPaths,
      line: [String],
      workflow: required,
      model: required,
      day: required,
      cost: Number,
      inputTokens: Number,
      outputTokens: Number,
      isEstimate: Boolean,
    },
    schemaOptions,
  )
    .index({ line: 1 })
    .index({ workspace: 1, day: 1 }),
  'charges',
);

/** Of two charges for one call, the first stands. Gives that one. */
export function recordCharge({ _id, ...charge }: Charge): Promise<Charge> {
  return Charges.findOneAndUpdate(
    { _id },
    { $setOnInsert: charge },
    { upsert: true, returnDocument: 'after' },
  ).lean();
}

/** Includes the charges of the run's descendants. */
export async function sumChargesOf(run: string): Promise<MicroEur> {
  const [sum] = await Charges.aggregate<{ cost: MicroEur }>([
    { $match: { line: run } },
    { $group: { _id: null, cost: { $sum: '$cost' } } },
  ]);
  return sum?.cost ?? 0;
}

interface UsageSum extends Omit<Cost, 'isEstimate'> {
  _id: Partial<Record<Dimension, string>>;
  calls: number;
  estimated: MicroEur;
}

export function sumCharges(
  { from, to, ...holder }: Partial<Owned> & { from: string; to: string },
  dimensions: Dimension[],
  { skip, count }: { skip: number; count: number },
): Promise<UsageSum[]> {
  const groups = dimensions.map((name) => [name, name === 'member' ? '$owner' : `$${name}`] as const);
  return Charges.aggregate<UsageSum>([
    { $match: { ...holder, day: { $gte: from, $lte: to } } },
    {
      $group: {
        _id: Object.fromEntries(groups),
        calls: { $sum: 1 },
        inputTokens: { $sum: '$inputTokens' },
        outputTokens: { $sum: '$outputTokens' },
        cost: { $sum: '$cost' },
        estimated: { $sum: { $cond: ['$isEstimate', '$cost', 0] } },
      },
    },
    { $sort: { _id: 1 } },
    { $skip: skip },
    { $limit: count },
  ]);
}
