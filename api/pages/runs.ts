import { memberAt } from '../../domain/accounts/membership.ts';
import { Refusal } from '../../domain/errors.ts';
import { cancelRun, resumeRun, retryRun } from '../../domain/runs/control.ts';
import { viewOf, visibleRun } from '../../domain/runs/views.ts';
import { ownsRun } from '../../domain/workspaces/access.ts';
import { rowsOf } from '../../domain/runs/rows.ts';
import type { Person } from '../../schemas/accounts/accounts.ts';
import { orAgain, paramOf, signedIn, type Page, type Visit } from './page.ts';

async function showRun(visit: Visit<Person>): Promise<void> {
  const id = paramOf(visit, 'id');
  const member = await memberAt(visit.person, 'run', id);
  const record = await visibleRun(member, id);
  const run = await viewOf(record, { abridge: true });
  const write = run.interruption?.write ?? run.interruption?.written;
  visit.show('run', {
    title: `${run.workflow} #${run.number}`,
    run,
    inApp: `runs/${id}`,
    workspace: member.workspace,
    isOwner: ownsRun(member, record),
    wait: record.waiting?.id,
    write,
    values: Object.entries(write?.input ?? {}).flatMap(([name, value]) => rowsOf(name, value)),
  });
}

async function control(visit: Visit<Person>): Promise<void> {
  const { services, form, person } = visit;
  const id = paramOf(visit, 'id');
  const member = await memberAt(person, 'run', id);
  const { action, wait = '' } = form;
  if (action === 'retry') await retryRun(services, member, id);
  else if (action === 'discard') await cancelRun(services, member, id, { onlyInterrupted: true });
  else if (action === 'resume') await resumeRun(services, member, id, { interruption: wait });
  else if (action === 'done') await resumeRun(services, member, id, { outcome: action, interruption: wait });
  else throw new Refusal('invalid', 'Press one of the buttons.');
  visit.goTo(`/runs/${id}`);
}

export const runPages: Page[] = [
  { method: 'get', path: '/runs/:id', serve: signedIn(showRun) },
  { method: 'post', path: '/runs/:id', serve: signedIn(orAgain(showRun, control)) },
];
