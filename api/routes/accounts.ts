import { z } from 'zod';
import { getOffer, join } from '../../domain/accounts/joining.ts';
import { getAccount } from '../../domain/accounts/membership.ts';
import {
  Account,
  JoinRequest,
  PasswordChange,
  PasswordReset,
  ResetRequest,
  SignInRequest,
  SignInWays,
  SignUpRequest,
  Verification,
} from '../../schemas/accounts/accounts.ts';
import { InvitationOffer } from '../../schemas/workspaces/invitations.ts';
import { Member } from '../../schemas/workspaces/members.ts';
import { visitorRoute } from '../route.ts';

const SignOutQuery = z.strictObject({ everywhere: z.stringbool().default(false) });

export const accountRoutes = [
  visitorRoute(
    { method: 'get', path: '/session/ways', summary: 'Get the ways to sign in', answer: SignInWays },
    ({ services }) => Promise.resolve(services.accounts.ways),
  ),
  visitorRoute(
    {
      method: 'post',
      path: '/session',
      summary: 'Sign in with a password; the session is a cookie',
      body: SignInRequest,
      answer: Account,
    },
    async ({ services, visitor, body }) => getAccount(await services.accounts.signIn(visitor, body)),
  ),
  visitorRoute(
    { method: 'delete', path: '/session', summary: 'Sign out', query: SignOutQuery },
    ({ services, visitor, query }) => services.accounts.signOut(visitor, query.everywhere),
  ),
  visitorRoute(
    {
      method: 'post',
      path: '/account',
      summary: 'Sign up',
      body: SignUpRequest,
      status: 201,
      answer: Account,
    },
    async ({ services, visitor, body }) =>
      getAccount(await services.accounts.signUp(visitor, body, services)),
  ),
  visitorRoute(
    {
      method: 'get',
      path: '/account',
      summary: "Get the session's account and its workspaces",
      answer: Account,
    },
    async ({ services, visitor }) => getAccount(await services.accounts.requirePerson(visitor)),
  ),
  visitorRoute(
    {
      method: 'post',
      path: '/account/password',
      summary: 'Change the password, and end all other sessions and all reset links',
      body: PasswordChange,
    },
    ({ services, visitor, body }) => services.accounts.changePassword(visitor, body),
  ),
  visitorRoute(
    {
      method: 'post',
      path: '/account/reset-mail',
      summary: 'Ask for a link to reset a password',
      body: ResetRequest,
      status: 202,
    },
    ({ services, visitor, body }) => services.accounts.requestReset(visitor, body.email),
  ),
  visitorRoute(
    {
      method: 'post',
      path: '/account/reset',
      summary: "Set a password with that link's token",
      body: PasswordReset,
    },
    ({ services, visitor, body }) => services.accounts.resetPassword(visitor, body),
  ),
  visitorRoute(
    { method: 'post', path: '/account/verification-mail', summary: 'Ask for a link to verify your email' },
    ({ services, visitor }) => services.accounts.requestVerification(visitor),
  ),
  visitorRoute(
    {
      method: 'post',
      path: '/account/verification',
      summary: "Verify your email with that link's token",
      body: Verification,
    },
    ({ services, visitor, body }) => services.accounts.verify(visitor, body.token),
  ),
  visitorRoute(
    {
      method: 'post',
      path: '/account/offer',
      summary: 'Read an invitation without accepting it',
      body: JoinRequest,
      answer: InvitationOffer,
    },
    ({ body }) => getOffer(body.invitation),
  ),
  visitorRoute(
    {
      method: 'post',
      path: '/account/workspaces',
      summary: 'Accept an invitation',
      body: JoinRequest,
      status: 201,
      answer: Member,
    },
    async ({ services, visitor, body }) =>
      join(services, await services.accounts.requirePerson(visitor), body.invitation),
  ),
];
