import type { Purpose } from '../../capacity/disk-room.ts';
import { ValueTooLarge, withoutBody } from '../../engine/failures.ts';
import type { RunOwned, Stored } from '../../engine/records.ts';
import { parseJson, stringifyJson } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import { getBytes, putBytes, removeBytes } from '../buckets.ts';
import { DiskFull, ownedBy } from '../database.ts';
import { countStored } from '../disk.ts';
import { throughOutage } from '../outages.ts';

/** With the most fields allowed, a run's document stays far below MongoDB's 16 MiB. */
const inlineBytes = 16 * 1024;

export async function storeValue<T>(
  value: T,
  holder: RunOwned,
  purpose: Purpose = 'open run',
): Promise<Stored<T>> {
  const json = stringifyJson(value);
  const bytes = Buffer.byteLength(json);
  if (bytes <= inlineBytes) {
    countStored(holder.workspace, bytes, purpose);
    return { json };
  }
  if (bytes > limits.valueBytes) throw new ValueTooLarge();
  const metadata = { ...ownedBy(holder), run: holder.run };
  return { blob: await putBytes('values', { name: 'value', bytes: Buffer.from(json), metadata, purpose }) };
}

export async function loadValue<T>(stored: Stored<T>): Promise<T> {
  return parseJson('json' in stored ? stored.json : (await getBytes('values', stored.blob)).toString()) as T;
}

export async function storeAnswer(answer: ToolAnswer, holder: RunOwned): Promise<Stored<ToolAnswer>> {
  try {
    return await throughOutage(() => storeValue(answer, holder));
  } catch (error) {
    // The write is known to be done, and that must not be lost with an answer that is too large, or for a full disk.
    if (!(error instanceof ValueTooLarge || error instanceof DiskFull)) throw error;
    return storeValue(withoutBody(answer, error), holder);
  }
}

export function removeValuesOf(...runs: string[]): Promise<void> {
  return removeBytes('values', { 'metadata.run': { $in: runs } });
}
