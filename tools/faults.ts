/**
 * - `refused`: the service surely did nothing, and would refuse again.
 * - `busy`: it surely did nothing, and may accept later.
 * - `timeout`, `unavailable` and `error`: it may have acted.
 */
type FaultKind = 'refused' | 'busy' | 'timeout' | 'unavailable' | 'error';

export class ToolFault extends Error {
  constructor(
    readonly kind: FaultKind,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}
