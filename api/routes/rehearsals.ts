import { getCase, rehearseCases } from '../../domain/rehearsals/cases.ts';
import { awaitRehearsal, deleteRehearsal, rehearseDraft } from '../../domain/rehearsals/rehearsals.ts';
import { Case } from '../../schemas/rehearsals/recording.ts';
import { CasesRequest, Rehearsal, RehearsalRequest } from '../../schemas/rehearsals/rehearsal.ts';
import { WaitQuery } from '../../schemas/runs/requests.ts';
import { route, type Exchange } from '../route.ts';

const answersRehearsal = { query: WaitQuery, answer: Rehearsal };

function theRehearsal({ member, stop, query }: Exchange & { query: { wait: number } }, id: string) {
  return awaitRehearsal(member, id, { seconds: query.wait, stop });
}

export const rehearsalRoutes = [
  route(
    {
      method: 'post',
      path: '/workflows/{key}/rehearsals',
      summary: 'Rehearse the draft against your last runs. No tool is called',
      body: RehearsalRequest,
      ...answersRehearsal,
    },
    async (call) =>
      theRehearsal(call, await rehearseDraft(call.services, call.member, call.params.key, call.body)),
  ),
  route(
    {
      method: 'post',
      path: '/rehearsals',
      summary: 'Rehearse definitions against cases, without saving either',
      body: CasesRequest,
      ...answersRehearsal,
    },
    async (call) => theRehearsal(call, await rehearseCases(call.services, call.member, call.body)),
  ),
  route(
    { method: 'get', path: '/rehearsals/{id}', summary: 'Get a rehearsal', ...answersRehearsal },
    (call) => theRehearsal(call, call.params.id),
  ),
  route(
    { method: 'delete', path: '/rehearsals/{id}', summary: 'Stop and delete a rehearsal' },
    ({ services, member, params }) => deleteRehearsal(services, member, params.id),
  ),
  route(
    { method: 'get', path: '/runs/{id}/case', summary: 'Get an ended run as a case', answer: Case },
    ({ member, params }) => getCase(member, params.id),
  ),
];
