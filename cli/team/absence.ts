import { Absence, Member } from '../../schemas/workspaces/members.ts';
import type { Context } from '../context.ts';
import { exitCodes, wrongUsage, type ExitCode } from '../failure.ts';
import { timeOf } from '../terminal/text.ts';

interface Options {
  until?: string;
  deputy?: string;
  end?: boolean;
}

const path = '/me/absence';

export async function absence({ api, output }: Context, { until, deputy, end }: Options): Promise<ExitCode> {
  if ((until === undefined) !== (deputy === undefined)) throw wrongUsage('Give both --until and --deputy.');
  if (end) await api.send('DELETE', path);
  else if (until !== undefined) await api.call('PUT', path, Absence, { body: { until, deputy } });

  const { absence: current } = await api.get('/me', Member);
  if (current) {
    const { items } = await api.list('/members', Member);
    const member = items.find(({ id, disabled }) => id === current.deputy && !disabled);
    const who = member
      ? `${member.email ?? member.name} is your deputy.`
      : 'Your deputy is no longer a member.';
    output.print(`You are absent until ${timeOf(current.until)}. ${who}`);
  } else output.print('You are not absent.');
  output.document({ absence: current ?? null });
  return exitCodes.success;
}
