/** A problem that the user can fix. The message names cause and remedy, and is shown without a stack. */
export class SetupError extends Error {
  override name = 'SetupError';
}

// Both read by shape: under jest, Node's own errors are no instances of the global Error.
export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error
    ? String(error.message)
    : String(error);
}

export function codeOf(error: unknown): unknown {
  return typeof error === 'object' && error !== null && 'code' in error ? error.code : undefined;
}
