import { putPreferences } from '../../domain/accounts/preferences.ts';
import { getInvitations, invite, withdrawInvitation } from '../../domain/workspaces/invitations.ts';
import { createKey, getKeys, revokeKey } from '../../domain/workspaces/keys.ts';
import {
  changeMember,
  createServiceAccount,
  getMember,
  getMembers,
} from '../../domain/workspaces/members.ts';
import { removeMember } from '../../domain/administration/member-removal.ts';
import { resumeAfterNewLimit } from '../../domain/runs/credit-stops.ts';
import { deleteAbsence, putAbsence } from '../../domain/workspaces/absence.ts';
import { pageOf, PageQuery } from '../../schemas/paging.ts';
import { Invitation, InvitationRequest, NewInvitation } from '../../schemas/workspaces/invitations.ts';
import { ApiKey, KeyRequest, NewApiKey } from '../../schemas/workspaces/keys.ts';
import {
  Absence,
  AbsenceRequest,
  ChangedMember,
  Member,
  MemberChange,
  PreferencesRequest,
  RemovalQuery,
  ServiceAccount,
  ServiceAccountRequest,
} from '../../schemas/workspaces/members.ts';
import { route } from '../route.ts';

export const memberRoutes = [
  route({ method: 'get', path: '/me', summary: 'Get the member who calls', answer: Member }, ({ member }) =>
    Promise.resolve(member),
  ),
  route(
    {
      method: 'put',
      path: '/me/preferences',
      summary: 'Set your language and time zone for the app, notices and Teams',
      body: PreferencesRequest,
      answer: Member,
    },
    ({ member, body }) => putPreferences(member, body),
  ),
  route(
    {
      method: 'put',
      path: '/me/absence',
      summary: 'Let a deputy decide what waits for you',
      body: AbsenceRequest,
      answer: Absence,
    },
    ({ member, body }) => putAbsence(member, body),
  ),
  route({ method: 'delete', path: '/me/absence', summary: 'End your absence' }, ({ member }) =>
    deleteAbsence(member),
  ),
  route(
    { method: 'get', path: '/members', summary: 'List members', query: PageQuery, answer: pageOf(Member) },
    ({ member, query }) => getMembers(member, query),
  ),
  route(
    { method: 'get', path: '/members/{id}', summary: 'Get a member by id or email', answer: Member },
    ({ member, params }) => getMember(member, params.id),
  ),
  route(
    {
      method: 'put',
      path: '/members/{id}',
      summary: "Change a member's role or monthly limit",
      body: MemberChange,
      answer: ChangedMember,
    },
    async ({ services, member, params, body: { resume, ...request } }) => {
      const changed = await changeMember(member, params.id, request);
      return {
        ...changed,
        resumed: resume ? await resumeAfterNewLimit(services, member, changed) : undefined,
      };
    },
  ),
  route(
    {
      method: 'delete',
      path: '/members/{id}',
      summary: 'Remove a member, or leave, and hand their work over',
      query: RemovalQuery,
    },
    ({ services, member, params, query }) => removeMember(services, member, params.id, query),
  ),
  route(
    {
      method: 'post',
      path: '/service-accounts',
      summary: 'Add a member for programs, with a key of its own',
      body: ServiceAccountRequest,
      status: 201,
      answer: ServiceAccount,
    },
    ({ services, member, body, key }) => createServiceAccount(services, member, body, key),
  ),
  route(
    {
      method: 'post',
      path: '/invitations',
      summary: 'Invite a person; with a mail server, the link is mailed',
      body: InvitationRequest,
      status: 201,
      answer: NewInvitation,
    },
    ({ services, member, body, key }) => invite(services, member, body, key),
  ),
  route(
    {
      method: 'get',
      path: '/invitations',
      summary: 'List open invitations',
      query: PageQuery,
      answer: pageOf(Invitation),
    },
    ({ member, query }) => getInvitations(member, query),
  ),
  route(
    { method: 'delete', path: '/invitations/{id}', summary: 'Withdraw an invitation' },
    ({ member, params }) => withdrawInvitation(member, params.id),
  ),
  route(
    {
      method: 'post',
      path: '/keys',
      summary: 'Make an API key',
      body: KeyRequest,
      status: 201,
      answer: NewApiKey,
    },
    ({ member, body, key }) => createKey(member, body, key),
  ),
  route(
    {
      method: 'get',
      path: '/keys',
      summary: "List your API keys, or as an admin everyone's",
      query: PageQuery,
      answer: pageOf(ApiKey),
    },
    ({ member, query }) => getKeys(member, query),
  ),
  route(
    { method: 'delete', path: '/keys/{id}', summary: 'Revoke an API key, and those made with it' },
    ({ member, params }) => revokeKey(member, params.id),
  ),
];
