import { wrongUsage } from './errors.ts';

export interface Server {
  url: string;
  /** Where the key was found, or why there is none. */
  credentials: { key: string; source: string } | { missing: string };
  /** Added to errors, by a caller who knows how its user sets the address and the key. */
  remedies?: { address: string; key: string };
}

/** `fetch` would refuse such a key with a message that quotes it. */
export function credentialsOf(key: string, source: string): Server['credentials'] {
  if (/^[\x21-\x7e]+$/.test(key)) return { key, source };
  return { missing: `The API key in ${source} holds spaces or other than ASCII. Copy it again.` };
}

export function addressOf(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw wrongUsage("The server's address must look like http://127.0.0.1:4780, with no password in it.");
  }
  return url.origin + url.pathname.replace(/(\/api\/v1)?\/*$/, '');
}
