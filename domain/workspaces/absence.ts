import { DateTime } from 'luxon';
import { phrase } from '../../schemas/phrase.ts';
import type { Absence, AbsenceRequest, Member } from '../../schemas/workspaces/members.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { changeWorkspace } from '../../store/workspaces/workspaces.ts';
import { invalid } from '../errors.ts';
import { handleOf } from './access.ts';
import { audited } from './audit.ts';
import { loadSettings } from './settings.ts';

/** From now until its end, the deputy sees and decides the approvals and questions that wait for the member. */
export async function putAbsence(member: Member, request: AbsenceRequest): Promise<Absence> {
  const deputy = await findMember(member.workspace, request.deputy);
  const { timezone: zone } = await loadSettings(member.workspace);
  // Someone who is away until Friday is away on Friday too.
  const end = DateTime.fromISO(request.until, { zone }).plus({ days: request.until.includes('T') ? 0 : 1 });
  const problems = [
    ...(end.toMillis() > Date.now()
      ? []
      : [{ path: 'until', message: phrase('must be in the future', 'muss in der Zukunft liegen') }]),
    ...(end.toUTC().year <= 9999
      ? []
      : [
          {
            path: 'until',
            message: phrase('must be before the year 10000', 'muss vor dem Jahr 10000 liegen'),
          },
        ]),
    ...(deputy
      ? []
      : [
          {
            path: 'deputy',
            message: phrase(
              'is no member of this workspace, or is disabled',
              'ist kein Mitglied dieses Arbeitsbereichs oder ist gesperrt',
            ),
          },
        ]),
    ...(deputy?.id === member.id
      ? [
          {
            path: 'deputy',
            message: phrase(
              'must be someone other than yourself',
              'muss eine andere Person sein als Sie selbst',
            ),
          },
        ]
      : []),
  ];
  if (!deputy || problems.length > 0) throw invalid(problems);
  const absence = { until: end.toJSDate().toISOString(), deputy: deputy.id };
  const details = { until: absence.until, deputy: handleOf(deputy) };
  await audited(member, { action: 'absence.set', subject: handleOf(member), details }, () =>
    store(member, absence),
  );
  return absence;
}

export async function deleteAbsence(member: Member): Promise<void> {
  if (!member.absence) return;
  await audited(member, { action: 'absence.ended', subject: handleOf(member) }, () =>
    store(member, undefined),
  );
}

async function store({ workspace, id }: Member, absence: Absence | undefined): Promise<void> {
  await changeWorkspace(workspace, ({ members }) => ({
    members: members.map((member) => (member.id === id ? { ...member, absence } : member)),
  }));
}
