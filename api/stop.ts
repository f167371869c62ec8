import type { Response } from 'express';

/** Aborted when the caller hangs up or the server shuts down. */
export function stopOf(response: Response, shutdown: AbortSignal): AbortSignal {
  const over = new AbortController();
  const end = () => over.abort();
  if (shutdown.aborted) end();
  shutdown.addEventListener('abort', end, { signal: over.signal });
  response.on('close', end);
  return over.signal;
}
