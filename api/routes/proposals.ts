import { proposeDraft } from '../../domain/proposals/propose.ts';
import { Proposal, ProposalRequest } from '../../schemas/definitions/proposals.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { perMinute } from '../rates.ts';
import { route } from '../route.ts';

const count = perMinute(
  limits.proposalsPerMinute,
  phrase('descriptions', 'Beschreibungen'),
  (_request, { locals }) => String(locals.member),
);

export const proposalRoutes = [
  route(
    {
      method: 'post',
      path: '/workflows/{key}/proposals',
      summary: 'Have a model write or change a draft from a description; it is charged, and saves nothing',
      body: ProposalRequest,
      answer: Proposal,
    },
    async ({ services, member, params, body, request, response, stop }) => {
      await count(request, response);
      return proposeDraft(services, member, params.key, body, stop);
    },
  ),
];
