import type { Run } from '../../schemas/runs/run.ts';
import type { Client } from '../support/client.ts';

export const saying = (value: unknown) => [{ id: 'end', kind: 'output', value }];

/** A workflow that answers with the body that its webhook got. */
export const echo = (trigger: object = {}) => ({
  trigger: { type: 'webhook', ...trigger },
  steps: saying('{{ body }}'),
});

export const installationOf = (key: string) => `/workflows/${key}/installation`;

/** Deploys a workflow, and gives its key with the address of its webhook or form. */
export async function deployAt(api: Client, definition: object | string, wantedKey?: string) {
  const key = await api.deploy(definition, wantedKey);
  const { webhookUrl, formUrl } = await api.ok('GET', installationOf(key));
  return { key, url: (webhookUrl ?? formUrl) as string };
}

/** Oldest first. */
export async function runsOf(api: Client, key: string): Promise<Run[]> {
  return (await api.ok('GET', `/runs?workflow=${key}&limit=200`)).items.reverse();
}

/** A POST without a key. Plain objects are sent as JSON. */
export async function post(url: string, body?: unknown, headers: Record<string, string> = {}) {
  const isJson = Object.prototype.toString.call(body) === '[object Object]';
  const response = await fetch(url, {
    method: 'POST',
    body: isJson ? JSON.stringify(body) : (body as RequestInit['body']),
    headers: { ...(isJson && { 'content-type': 'application/json' }), ...headers },
  });
  const text = await response.text();
  const json = response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : undefined;
  return { status: response.status, headers: response.headers, url: response.url, text, body: json };
}
