import type { IncomingHttpHeaders } from 'node:http';

// oxlint-disable-next-line typescript/no-explicit-any -- the fake keeps what it is sent
export type Loose = any;

export interface Call {
  /** The name of the method in Google's reference, such as `drafts.send`. */
  name: string;
  params: string[];
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  /** The JSON body, or the first part of a multipart upload. */
  json: Loose;
  /** The content of an upload. */
  media: Buffer;
}

export interface Route {
  name: string;
  /** Method and path, with `*` for one segment. */
  at: string;
  /** Any one of them allows the call. */
  scopes: string[];
  answer(call: Call): unknown;
}

export class Failure extends Error {
  constructor(
    readonly status: number,
    readonly reason: string,
    message = reason,
  ) {
    super(message);
  }
}

/** An answer that is no JSON. */
export class Raw {
  constructor(
    readonly body: Buffer,
    readonly headers: Record<string, string> = {},
  ) {}
}

export function found<T>(thing: T | undefined): T {
  if (thing === undefined) throw new Failure(404, 'notFound', 'Requested entity was not found.');
  return thing;
}

/** Google may give fewer than were asked for, and the fake always does. */
const pageSize = 10;

export function pageOf<T>(all: T[], query: URLSearchParams): { page: T[]; nextPageToken?: string } {
  const from = Number(query.get('pageToken') ?? 0);
  const to = from + Math.min(pageSize, Number(query.get('maxResults') ?? query.get('pageSize') ?? pageSize));
  return { page: all.slice(from, to), nextPageToken: to < all.length ? String(to) : undefined };
}

let lastInstant = 0;

/** The time, and never the same twice. */
export function now(): string {
  lastInstant = Math.max(lastInstant + 1, Date.now());
  return new Date(lastInstant).toISOString();
}
