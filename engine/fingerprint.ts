import { createHash } from 'node:crypto';
import { canonicalJson } from '../schemas/json.ts';

/** Equal for equal values, whatever the order of their keys. */
export function fingerprint(value: unknown): string {
  return createHash('sha256').update(canonicalJson(value)).digest('hex').slice(0, 32);
}
