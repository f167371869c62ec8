/**
 * For Node.js processes that live for seconds or minutes, as those of a test run do. These flags spare them garbage
 * collections, and optimizations of JavaScript and WebAssembly that would never pay off.
 */
export const shortLifeFlags = [
  '--min-semi-space-size=32',
  '--max-semi-space-size=32',
  '--liftoff-only',
  // Later versions of Node.js refuse this flag.
  ...(process.version.startsWith('v20.') ? ['--interrupt-budget=3000000'] : []),
];
