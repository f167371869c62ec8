import type { Rehearsal, RehearsedRun } from '../../schemas/rehearsals/rehearsal.ts';
import type { Run } from '../../schemas/runs/run.ts';
import type { World } from '../support/world.ts';

export const tools = {
  find: { method: 'GET', path: '/find', readOnly: true },
  book: { method: 'POST', path: '/book' },
  flag: { method: 'POST', path: '/flag' },
};

export const form = (fields: Record<string, string>) => ({
  type: 'form',
  fields: Object.fromEntries(Object.entries(fields).map(([name, type]) => [name, { type }])),
});

export const action = (id: string, tool: string, input: object, rest: object = {}) => ({
  id,
  kind: 'action',
  tool,
  input,
  approval: false,
  ...rest,
});

/** Saves the draft and rehearses it. Fails if a request reaches the service meanwhile. */
export async function rehearse(
  { api, erp }: World,
  key: string,
  draft?: object,
  body = {},
): Promise<Rehearsal> {
  if (draft) await api.ok('PUT', `/workflows/${key}`, draft);
  const requests = erp.requests.length;
  const rehearsal: Rehearsal = await api.ok('POST', `/workflows/${key}/rehearsals?wait=80`, body);
  if (erp.requests.length > requests) throw new Error('The rehearsal reached the service.');
  return rehearsal;
}

export function itemOf({ items }: Rehearsal, run: Run): RehearsedRun | undefined {
  return items.find((item) => item.run === run.id);
}

export const verdictsOf = ({ items }: Rehearsal) => items.map(({ verdict, reason }) => reason ?? verdict);
