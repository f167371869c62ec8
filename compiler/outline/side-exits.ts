import type { Exit, Outline } from './types.ts';

/** The field that tells the next steps why the run has taken this side exit. A user's own `failure` is left alone. */
export function fieldGivenBy({ side }: Exit, { fields }: Outline): 'rejection' | 'failure' | undefined {
  if (side === 'failure') return fields.has(side) ? undefined : side;
  return side === 'rejection' ? side : undefined;
}
