import { route } from '../../client/api.ts';
import { Rehearsal } from '../../schemas/rehearsals/rehearsal.ts';
import type { Context } from '../context.ts';

const query = { wait: 2 };

/** Starts a rehearsal, and gives it once it has ended. */
export async function followRehearsal(
  { api, output }: Context,
  path: string,
  body: object,
): Promise<Rehearsal> {
  let rehearsal = await api.call('POST', path, Rehearsal, { body, query });
  while (rehearsal.status === 'running') {
    output.progress(`Rehearsed ${rehearsal.items.length} of ${rehearsal.total}…`);
    rehearsal = await api.get(route`/rehearsals/${rehearsal.id}`, Rehearsal, { query });
  }
  output.clearProgress();
  return rehearsal;
}
