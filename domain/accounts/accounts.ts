import type { Logger } from 'pino';
import type {
  PasswordChange,
  PasswordReset,
  Person,
  SignInRequest,
  SignInWays,
  SignUpRequest,
} from '../../schemas/accounts/accounts.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase, phraseOf, type Language } from '../../schemas/phrase.ts';
import { Preferences } from '../../schemas/workspaces/members.ts';
import {
  changeAccount,
  findAccount,
  findPasswordId,
  isOnlyForPassword,
  removeSession,
  spendResetLink,
} from '../../store/accounts/accounts.ts';
import { pingDatabase } from '../../store/database.ts';
import { isOutage, Refusal } from '../errors.ts';
import { countAttempt } from '../rate-limit.ts';
import { newToken } from '../workspaces/tokens.ts';
import { countVisitor, guessing } from './attempts.ts';
import type { Auth } from './auth.ts';
import { checkInvitation, join, maySignUp, type JoinServices } from './joining.ts';
import { verificationMail } from './mails.ts';
import { markAsVerified } from './marks.ts';
import { linkExpired, refusalFor, signedOut, wrongPassword } from './refusals.ts';
import { giveToLinkHolder } from './resets.ts';
import { authPath, providerIdOf, type AccountSettings } from './settings.ts';

/** One browser, or a program that keeps cookies. */
export interface Visitor {
  /** Its network address, for rate limits. */
  address: string;
  headers: Headers;
  /** Absent unless the browser names one of Stellwerk's languages. */
  language?: Language;
  setCookies(cookies: string[]): void;
}

function personOf(user: Person & { emailVerified: boolean }): Person {
  const { id, name, email, emailVerified } = user;
  const preferences = Preferences.safeParse(user).data;
  return { id, name, email, ...(!emailVerified && { unverified: true }), preferences };
}

const verificationMs = 24 * 3600_000;

/** The first is better-auth's own name. */
type LinkKind = 'reset-password' | 'verify-email';

type Reach = 'local' | 'provider';

/** Signing up, in and out. */
export class Accounts {
  /** The library asks the provider before all else, without a deadline. Passwords and sessions must not wait for that. */
  private readonly auths: Partial<Record<Reach, Promise<Auth>>> = {};

  constructor(
    private readonly settings: AccountSettings,
    private readonly log: Logger,
  ) {}

  get ways(): SignInWays {
    const { allowsPasswords: password, provider, isSignUpOpen, mailer } = this.settings;
    return {
      password,
      provider: provider?.name ?? null,
      signUp: isSignUpOpen,
      passwordReset: password && !!mailer,
      mail: !!mailer,
    };
  }

  async findPerson({ headers }: Visitor): Promise<Person | undefined> {
    if (!headers.get('cookie')?.includes('stellwerk.session_token')) return undefined;
    const session = await this.call(({ api }) => api.getSession({ headers }));
    return session && !session.user.disabled ? personOf(session.user) : undefined;
  }

  async requirePerson(visitor: Visitor): Promise<Person> {
    const person = await this.findPerson(visitor);
    if (!person) throw signedOut();
    return person;
  }

  /** The ways into the session's own account. */
  async waysOf({ headers }: Visitor): Promise<{ password: boolean; provider: boolean }> {
    const ids = (await this.call(({ api }) => api.listUserAccounts({ headers }))).map(
      ({ providerId }) => providerId,
    );
    return {
      password: ids.includes('credential'),
      provider: !!this.settings.provider && ids.includes(this.providerId()),
    };
  }

  async signUp(
    visitor: Visitor,
    { invitation, ...body }: SignUpRequest,
    services: JoinServices,
  ): Promise<Person> {
    this.requirePasswords();
    await countVisitor(visitor.address);
    if (invitation !== undefined)
      await checkInvitation(services, { email: body.email, unverified: true }, invitation);
    if (!(await maySignUp(this.settings, body.email, invitation)))
      throw new Refusal(
        'forbidden',
        phrase(
          "Sign-up is closed. Ask a member of this Stellwerk's first workspace for an invitation.",
          'Ein Konto gibt es nur auf Einladung. Bitten Sie einen Admin des ersten Arbeitsbereichs darum.',
        ),
      ).coded('sign_up_closed');
    const { user } = await this.callFor(visitor, ({ api }, call) => api.signUpEmail({ ...call, body }));
    const { language } = visitor;
    if (language) await changeAccount(user.id, { language });
    const person = { ...personOf(user), preferences: { language } };
    if (invitation !== undefined)
      return { ...person, unverified: (await join(services, person, invitation)).unverified };
    // The account exists, so the sign-up must not fail. Its owner can ask for the mail again.
    if (this.ways.mail)
      await this.deliverVerification(visitor, person).catch((error: unknown) => {
        this.log.warn({ cause: String(error) }, 'A link to verify an email was not delivered.');
      });
    return person;
  }

  async signIn(visitor: Visitor, body: SignInRequest): Promise<Person> {
    this.requirePasswords();
    const { user } = await this.withPassword(visitor, body.email, () =>
      this.callFor(visitor, ({ api }, call) => api.signInEmail({ ...call, body })),
    );
    return personOf(user);
  }

  async signOut(visitor: Visitor, everywhere = false): Promise<void> {
    if (everywhere) await this.callFor(visitor, ({ api }, call) => api.revokeSessions(call));
    await this.callFor(visitor, ({ api }, call) => api.signOut(call));
  }

  /** Ends the account's other sessions, and its reset links. */
  async changePassword(visitor: Visitor, change: PasswordChange): Promise<void> {
    this.requirePasswords();
    const { email } = await this.requirePerson(visitor);
    const body = { ...change, revokeOtherSessions: true };
    await this.withPassword(visitor, email, () =>
      this.callFor(visitor, ({ api }, call) => api.changePassword({ ...call, body })),
    );
  }

  /** Checking a password takes long enough for a reset to come between. The session that it made then ends again. */
  private withPassword<T extends { token: string | null }>(
    visitor: Visitor,
    email: string,
    check: () => Promise<T>,
  ): Promise<T> {
    return guessing(email, visitor.address, async () => {
      const account = (await findAccount({ email }))?._id ?? '';
      const before = await findPasswordId(account);
      const result = await check();
      if ((await findPasswordId(account)) === before) return result;
      if (result.token) await removeSession(result.token);
      throw wrongPassword();
    });
  }

  /** Answers alike whether or not the account exists. */
  async requestReset(visitor: Visitor, email: string): Promise<void> {
    if (!this.ways.passwordReset)
      throw new Refusal(
        'conflict',
        phrase(
          'This Stellwerk sends no reset mails. Its operator can make you a link.',
          'Dieses Stellwerk verschickt keine E-Mails zum Zurücksetzen. Der Betreiber kann Ihnen einen Link geben.',
        ),
      );
    await countVisitor(visitor.address);
    await countAttempt(
      `reset/${email}`,
      limits.resetsPerEmail,
      phrase('reset mails for this email', 'Anfragen zum Zurücksetzen für diese Adresse'),
    );
    if ((await findAccount({ email }))?.disabled) return;
    // better-auth hands this request to `sendResetPassword`, which needs only the browser's language of it.
    const request = new Request(this.settings.publicUrl, {
      headers: { 'Accept-Language': visitor.language ?? 'en' },
    });
    await this.call(({ api }) => api.requestPasswordReset({ body: { email }, request, asResponse: false }));
  }

  /** Ends all of the account's sessions and reset links. */
  async resetPassword(visitor: Visitor, { madeBy, ...body }: PasswordReset): Promise<void> {
    this.requirePasswords();
    await countVisitor(visitor.address);
    const provesEmail = await this.isTakeover(body.token);
    // Only the mailbox's owner knows whether the account is their own work.
    const isTakeover = provesEmail && madeBy !== 'me';
    const link = await this.findLink('reset-password', body.token);
    const account = link && (await spendResetLink(link.value, link.createdAt));
    if (!account) throw linkExpired();
    await giveToLinkHolder(account, { isTakeover }, () =>
      this.call(({ api }) => api.resetPassword({ body })),
    );
    if (provesEmail) await markAsVerified(account._id);
  }

  /** Whether this reset link can take an account with an unverified email from its holder. */
  async isTakeover(token: string): Promise<boolean> {
    const link = await this.findLink('reset-password', token);
    if (!link || (await isOnlyForPassword(token))) return false;
    return (await findAccount({ _id: link.value }))?.emailVerified === false;
  }

  async requestVerification(visitor: Visitor): Promise<void> {
    const person = await this.requirePerson(visitor);
    if (!person.unverified)
      throw new Refusal(
        'conflict',
        phrase('Your email is verified already.', 'Ihre Adresse ist schon bestätigt.'),
      );
    if (!this.ways.mail)
      throw new Refusal(
        'conflict',
        phrase(
          'This Stellwerk sends no mail. Its operator can verify your email.',
          'Dieses Stellwerk verschickt keine E-Mails. Der Betreiber kann Ihre Adresse bestätigen.',
        ),
      );
    await countAttempt(
      `verify/${person.email}`,
      limits.resetsPerEmail,
      phrase('mails to verify this email', 'Anfragen zur Bestätigung dieser Adresse'),
    );
    await this.deliverVerification(visitor, person).catch((error: unknown) => {
      throw isOutage(error) ? error : new Refusal('conflict', phraseOf(error));
    });
  }

  private async deliverVerification(visitor: Visitor, { id, email, preferences }: Person): Promise<void> {
    const token = newToken();
    const expiresAt = new Date(Date.now() + verificationMs);
    const link = { identifier: `verify-email:${token}`, value: id, expiresAt };
    await this.call(async ({ $context }) => (await $context).internalAdapter.createVerificationValue(link));
    const { mailer, publicUrl } = this.settings;
    const language = preferences?.language ?? visitor.language ?? 'en';
    await mailer?.send(email, language, verificationMail(publicUrl, token));
  }

  /** It takes the account's session too. With the link alone, the mailbox's owner would vouch for whoever took their email. */
  async verify(visitor: Visitor, token: string): Promise<void> {
    const { id } = await this.requirePerson(visitor);
    if ((await this.findLink('verify-email', token))?.value !== id) throw linkExpired();
    await markAsVerified(id);
  }

  private async findLink(kind: LinkKind, token: string) {
    const link = await this.call(async ({ $context }) =>
      (await $context).internalAdapter.findVerificationValue(`${kind}:${token}`),
    );
    return link && link.expiresAt > new Date() ? link : undefined;
  }

  /** Gives the provider's address. For one who is signed in, the provider becomes a further way into their account. */
  async beginWithProvider(
    visitor: Visitor,
    { next, onError }: { next: string; onError: string },
  ): Promise<string> {
    const body = { provider: this.providerId(), callbackURL: next, errorCallbackURL: onError };
    await countVisitor(visitor.address);
    const person = await this.findPerson(visitor);
    const { url } = await this.callFor<{ url?: string }>(
      visitor,
      ({ api }, call) =>
        person ? api.linkSocialAccount({ ...call, body }) : api.signInSocial({ ...call, body }),
      'provider',
    );
    return url ?? onError;
  }

  /** Gives the page to go on to. */
  async finishWithProvider(visitor: Visitor, query: string): Promise<string> {
    const address = new URL(`${authPath}/callback/${this.providerId()}${query}`, this.settings.publicUrl);
    const answer = await this.call(
      ({ handler }) => handler(new Request(address, { headers: visitor.headers })),
      'provider',
    );
    visitor.setCookies(answer.headers.getSetCookie());
    return answer.headers.get('location') ?? '/sign-in?error=failed';
  }

  private providerId(): string {
    const { provider } = this.settings;
    if (!provider)
      throw new Refusal(
        'not_found',
        phrase(
          'This Stellwerk has no sign-in provider.',
          'Dieses Stellwerk hat keinen Anbieter für die Anmeldung.',
        ),
      );
    return providerIdOf(provider);
  }

  private requirePasswords(): void {
    if (!this.settings.allowsPasswords)
      throw new Refusal(
        'forbidden',
        phrase(
          'Passwords are switched off. Sign in through the provider.',
          'Passwörter sind abgeschaltet. Melden Sie sich über den Anbieter an.',
        ),
      ).coded('passwords_off');
  }

  private async callFor<T>(
    visitor: Visitor,
    work: (
      auth: Auth,
      call: { headers: Headers; returnHeaders: true },
    ) => Promise<{ headers: Headers; response: T }>,
    reach?: Reach,
  ): Promise<T> {
    const { headers, response } = await this.call(
      (auth) => work(auth, { headers: visitor.headers, returnHeaders: true }),
      reach,
    );
    visitor.setCookies(headers.getSetCookie());
    return response;
  }

  private async call<T>(work: (auth: Auth) => Promise<T>, reach: Reach = 'local'): Promise<T> {
    const settings = reach === 'provider' ? this.settings : { ...this.settings, provider: undefined };
    // Loaded when the first person comes, so that it does not hold up the start.
    const auth = (this.auths[reach] ??= import('./auth.ts').then(({ createAuth }) =>
      createAuth(settings, this.log),
    ));
    try {
      return await work(await auth);
    } catch (error) {
      // better-auth reports an outage as a failure of its own.
      await pingDatabase();
      throw refusalFor(error) ?? error;
    }
  }
}
