import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '../../schemas/paging.ts';
import type { Client, Reply } from '../support/client.ts';
import type { Findings } from './findings.ts';

const retryPauseMs = 500;

/** Calls the API as its documentation asks: again after a 503 or a broken connection. */
export class PatientClient {
  constructor(
    private readonly client: Client,
    private readonly findings: Findings,
  ) {}

  /** Undefined if the request may or may not have been carried out. */
  async tryOnce(...request: Parameters<Client['request']>): Promise<Reply | undefined> {
    const reply = await this.client.request(...request).catch(() => undefined);
    if (reply && reply.status < 500) return reply;
    if (reply && reply.status !== 503) this.unexpected(`${request[0]} ${request[1]}`, reply);
    this.findings.count('API calls left open', reply ? String(reply.status) : 'no connection');
    return undefined;
  }

  /** `wasRepeated` tells whether a 409 can be the echo of this very call. */
  async insist(...request: Parameters<Client['request']>): Promise<Reply & { wasRepeated: boolean }> {
    for (let wasRepeated = false; ; wasRepeated = true) {
      const reply = await this.tryOnce(...request);
      if (reply) return { ...reply, wasRepeated };
      await sleep(retryPauseMs);
    }
  }

  async get<T>(path: string): Promise<T> {
    const reply = await this.insist('GET', path);
    if (reply.status !== 200) throw new Error(`GET ${path} answered ${reply.status}: ${reply.text}`);
    return reply.body;
  }

  async list<T>(path: string, filter: Record<string, string> = {}): Promise<T[]> {
    const items: T[] = [];
    const query = new URLSearchParams({ ...filter, limit: '200' });
    for (;;) {
      const page = await this.get<Page<T>>(`${path}?${query}`);
      items.push(...page.items);
      if (page.next === null) return items;
      query.set('cursor', page.next);
    }
  }

  unexpected(what: string, { status, text }: Reply): void {
    this.findings.violate(
      'no crash and no unexpected answer',
      `${what} was answered with ${status}: ${text}`,
    );
  }
}
