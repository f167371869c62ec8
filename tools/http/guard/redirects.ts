import type { IncomingHttpHeaders } from 'node:http';
import { phrase } from '../../../schemas/phrase.ts';
import { ToolFault } from '../../faults.ts';

const maxRedirects = 5;

export function locationOf({ status, headers }: { status: number; headers: IncomingHttpHeaders }) {
  return [301, 302, 303, 307, 308].includes(status) ? headers.location : undefined;
}

/** Where a redirect leads, after `hops` earlier ones. */
export function nextHop(location: string, from: URL, hops: number): URL {
  const url = URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  if (!url || !isWebAddress(url))
    throw new ToolFault(
      'refused',
      phrase('it redirects to no web address', 'Die Weiterleitung führt zu keiner Webadresse'),
    );
  if (hops === maxRedirects)
    throw new ToolFault(
      'refused',
      phrase(
        `it redirects more than ${maxRedirects} times`,
        `Die Adresse leitet mehr als ${maxRedirects}-mal weiter`,
      ),
    );
  return url;
}

export const isWebAddress = ({ protocol }: URL) => /^https?:$/.test(protocol);
