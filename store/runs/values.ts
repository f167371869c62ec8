import type { Purpose } from '../../capacity/disk-room.ts';
import { parseJson, stringifyJson } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { getBytes, putBytes, removeBytes } from '../buckets.ts';
import { ownedBy, type Owned } from '../database.ts';
import { countStored } from '../disk.ts';

declare const content: unique symbol;

/** A value kept as JSON text, so that MongoDB never reads users' keys as operators. Large ones go to GridFS. */
export type Stored<T> = ({ json: string } | { blob: string }) & { [content]?: T };

export interface RunOwned extends Owned {
  run: string;
}

export class ValueTooLarge extends Error {}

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
  if (bytes > limits.valueBytes) {
    throw new ValueTooLarge(
      `A value of this step is larger than the limit of ${describeBytes(limits.valueBytes)}.`,
    );
  }
  const metadata = { ...ownedBy(holder), run: holder.run };
  return { blob: await putBytes('values', { name: 'value', bytes: Buffer.from(json), metadata, purpose }) };
}

export async function loadValue<T>(stored: Stored<T>): Promise<T> {
  return parseJson('json' in stored ? stored.json : (await getBytes('values', stored.blob)).toString()) as T;
}

export function isLarge(stored: Stored<unknown>): boolean {
  return 'blob' in stored;
}

export function removeValuesOf(...runs: string[]): Promise<void> {
  return removeBytes('values', { 'metadata.run': { $in: runs } });
}
