import { createHash } from 'node:crypto';
import { mongodbAdapter } from 'better-auth/adapters/mongodb';
import { APIError } from 'better-auth/api';
import { betterAuth } from 'better-auth/minimal';
import { genericOAuth } from 'better-auth/plugins/generic-oauth';
import type { Logger } from 'pino';
import { limits } from '../../schemas/limits.ts';
import { Language } from '../../schemas/phrase.ts';
import { Preferences } from '../../schemas/workspaces/members.ts';
import { findAccount, removeAccountLinks } from '../../store/accounts/accounts.ts';
import { authCollections } from '../../store/accounts/collections.ts';
import { database } from '../../store/database.ts';
import { newId } from '../../store/ids.ts';
import { maySignUp } from './joining.ts';
import { resetMail } from './mails.ts';
import { authPath, invitationCookie, providerIdOf, type AccountSettings } from './settings.ts';

/** Stellwerk never calls the provider in a person's name, so it keeps none of its tokens. */
const withoutTokens = {
  before: () => Promise.resolve({ data: { accessToken: null, refreshToken: null, idToken: null } }),
};

/** Every way of signing in ends by making a session. */
async function refuseDisabled({ userId }: { userId: string }): Promise<void> {
  if ((await findAccount({ _id: userId }))?.disabled)
    throw new APIError('FORBIDDEN', { code: 'account_disabled', message: 'The account is disabled.' });
}

/**
 * better-auth, for passwords, sessions and OpenID Connect. Of its routes only the provider's callback
 * is served. The rest is called by our own, which decide who may sign up and how often anyone may try.
 */
export function createAuth(settings: AccountSettings, log: Logger) {
  const { publicUrl, provider, mailer } = settings;
  return betterAuth({
    baseURL: new URL(publicUrl).origin,
    basePath: authPath,
    secret: createHash('sha256').update(`sessions/${settings.secret}`).digest('hex'),
    // Both must share one copy of the driver, or the library does not know its errors.
    database: mongodbAdapter(database()),
    telemetry: { enabled: false },
    rateLimit: { enabled: false },
    // Its further arguments can hold tokens.
    logger: { level: 'error', log: (_level, message) => log.warn({ cause: message }, 'A sign-in failed.') },
    onAPIError: { errorURL: '/sign-in' },
    advanced: {
      cookiePrefix: 'stellwerk',
      database: { generateId: ({ model }) => newId(model === 'user' ? 'acc' : 'aut') },
      ipAddress: { disableIpTracking: true },
    },
    user: {
      modelName: authCollections.user,
      additionalFields: {
        disabled: { type: 'boolean', required: false, input: false },
        language: { type: 'string', required: false, input: false },
        languageChosen: { type: 'boolean', required: false, input: false },
        timezone: { type: 'string', required: false, input: false },
      },
      async validateUserInfo({ user, source }, context) {
        if (source.action !== 'create-user' || source.method !== 'oauth') return undefined;
        const isWelcome = await maySignUp(
          settings,
          user.email ?? '',
          context.getCookie(invitationCookie) ?? undefined,
        );
        return isWelcome ? undefined : { error: 'not_invited' };
      },
    },
    account: { modelName: authCollections.account },
    session: {
      modelName: authCollections.session,
      expiresIn: limits.sessionDays * 24 * 3600,
      disableSessionRefresh: true,
    },
    verification: { modelName: authCollections.verification, storeIdentifier: 'hashed' },
    databaseHooks: {
      account: {
        create: withoutTokens,
        update: {
          // The links end before a changed password is stored, so that no crash leaves them working.
          async before({ password }, context) {
            const account = context?.context.session?.user.id;
            if (password && account) await removeAccountLinks(account);
            return withoutTokens.before();
          },
        },
      },
      session: { create: { before: refuseDisabled } },
    },
    emailAndPassword: {
      enabled: settings.allowsPasswords,
      minPasswordLength: limits.passwordCharacters.min,
      maxPasswordLength: limits.passwordCharacters.max,
      sendResetPassword({ user, token }, request) {
        const language =
          Preferences.safeParse(user).data?.language ??
          Language.safeParse(request?.headers.get('Accept-Language')).data ??
          'en';
        // It is not waited for, so that the time of the answer does not tell whether the account exists.
        mailer?.send(user.email, language, resetMail(publicUrl, token)).catch((error: unknown) => {
          log.warn({ cause: String(error) }, 'A link to reset a password was not delivered.');
        });
        return Promise.resolve();
      },
    },
    plugins: [
      genericOAuth({
        config: provider
          ? [
              {
                providerId: providerIdOf(provider),
                discoveryUrl: `${provider.issuer}/.well-known/openid-configuration`,
                clientId: provider.clientId,
                clientSecret: provider.clientSecret,
                authentication: provider.clientSecret ? 'basic' : undefined,
                redirectURI: `${publicUrl}${authPath}/callback`,
                scopes: ['openid', 'email', 'profile'],
                requireIdTokenVerification: true,
                disableProviderLogout: true,
                mapProfileToUser: ({ name, email }) => ({ name: (name || email || '').slice(0, 200) }),
              },
            ]
          : [],
      }),
    ],
  });
}

export type Auth = ReturnType<typeof createAuth>;
