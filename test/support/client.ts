import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Run } from '../../schemas/runs/run.ts';
import { eventually } from './eventually.ts';

// oxlint-disable-next-line typescript/no-explicit-any -- tests assert on the shape of answers themselves
type Body = any;

export interface Reply {
  status: number;
  headers: Headers;
  text: string;
  body: Body;
}

let workflowCount = 0;

/** The HTTP API as one member sees it. */
export class Client {
  constructor(
    readonly url: string,
    readonly key: string,
  ) {}

  fetch(path: string, init: RequestInit = {}): Promise<Response> {
    return fetch(`${this.url}/api/v1${path}`, {
      ...init,
      headers: { authorization: `Bearer ${this.key}`, ...init.headers },
    });
  }

  /** Text, bytes and forms are sent as they are, all else as JSON. */
  async request(
    method: string,
    path: string,
    body?: unknown,
    headers: Record<string, string> = {},
  ): Promise<Reply> {
    const isRaw = typeof body === 'string' || body instanceof FormData || body instanceof Uint8Array;
    const response = await this.fetch(path, { method, headers, body: isRaw ? body : JSON.stringify(body) });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson ? JSON.parse(text) : undefined,
    };
  }

  /** The body of an answer that must be a success. */
  async ok(method: string, path: string, body?: unknown): Promise<Body> {
    const reply = await this.request(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path} answered ${reply.status}: ${reply.text}`);
    return reply.body;
  }

  /** Saves, publishes and installs a workflow. By default its key is new and its trigger manual. */
  async deploy(definition: object | string, key = `workflow-${++workflowCount}`): Promise<string> {
    const source =
      typeof definition === 'string' ? definition : { trigger: { type: 'manual' }, ...definition };
    await this.ok('PUT', `/workflows/${key}`, source);
    await this.ok('POST', `/workflows/${key}/publish`);
    await this.ok('PUT', `/workflows/${key}/installation`, {});
    return key;
  }

  /** Starts a run and does not wait. */
  start(key: string, input: object = {}): Promise<Run> {
    return this.ok('POST', `/workflows/${key}/runs`, { input });
  }

  /** Starts a run, and gives it once it has ended or needs a person. */
  run(key: string, input: object = {}): Promise<Run> {
    return this.ok('POST', `/workflows/${key}/runs?wait=60`, { input });
  }

  /** The run, once it has ended or needs a person. */
  rested({ id }: { id: string }): Promise<Run> {
    return this.ok('GET', `/runs/${id}?wait=60`);
  }

  until({ id }: { id: string }, status: Run['status'], boundMs?: number): Promise<Run> {
    // A long poll answers as soon as the run rests, and costs the product less than asking again and again.
    const wait = status === 'queued' || status === 'running' ? 0 : 1;
    return eventually(
      `${id} to be ${status}`,
      async () => {
        const run: Run = await this.ok('GET', `/runs/${id}?wait=${wait}`);
        return run.status === status && run;
      },
      boundMs,
    );
  }

  /** Settles what the run waits for, and gives the run once it rests again. */
  async decide(run: Run, body: object = { decision: 'approve' }): Promise<Run> {
    const [pending] = run.pending;
    if (!pending) throw new Error(`Nothing is pending in ${JSON.stringify(run)}`);
    await this.ok('POST', `/${pending.type}s/${pending.id}`, body);
    return this.rested(run);
  }

  async upload(
    file: string,
    name = basename(file),
  ): Promise<{ id: string; name: string; type: string; size: number }> {
    const form = new FormData();
    form.append('file', new Blob([await readFile(file)]), name);
    return this.ok('POST', '/files', form);
  }

  async newMember(role: 'admin' | 'user' = 'user'): Promise<Client & { id: string }> {
    const { id, key } = await this.ok('POST', '/service-accounts', { name: `A second ${role}`, role });
    return Object.assign(new Client(this.url, key), { id });
  }
}
