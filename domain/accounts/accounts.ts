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
// For its indexes, which are made before better-auth is loaded.
import '../../store/accounts/collections.ts';
import { pingDatabase } from '../../store/database.ts';
import { invalid, Refusal } from '../errors.ts';
import { countAttempt, countVisitor, guessing } from './attempts.ts';
import type { Auth } from './auth.ts';
import { checkInvitation, join, maySignUp } from './joining.ts';
import { authPath, providerIdOf, type AccountSettings } from './settings.ts';

/** One browser, or a program that keeps cookies. */
export interface Visitor {
  /** Its network address, for rate limits. */
  address: string;
  headers: Headers;
  setCookies(cookies: string[]): void;
}

const taken = () =>
  new Refusal('conflict', 'An account with this email exists. Sign in, or reset its password.').coded(
    'email_taken',
  );
const signedOut = () =>
  new Refusal('unauthenticated', 'Sign in first. An API key does not stand for an account.');

/** By better-auth's error codes. */
const refusals: Partial<Record<string, () => Refusal>> = {
  INVALID_EMAIL_OR_PASSWORD: () =>
    new Refusal('unauthenticated', 'The email or the password is wrong.').coded('wrong_password'),
  INVALID_PASSWORD: () =>
    invalid([{ path: 'currentPassword', message: 'is wrong' }]).coded('wrong_current_password'),
  CREDENTIAL_ACCOUNT_NOT_FOUND: () =>
    new Refusal('conflict', 'This account has no password. It signs in through a provider.'),
  INVALID_TOKEN: () =>
    new Refusal('not_found', 'This link was used or has expired. Ask for a new one.').coded('link_expired'),
  USER_ALREADY_EXISTS_USE_ANOTHER_EMAIL: taken,
  // The unique index refused the second of two at once.
  FAILED_TO_CREATE_USER: taken,
  PROVIDER_NOT_FOUND: () =>
    new Refusal(
      'conflict',
      "The sign-in provider cannot be reached. Try again, or tell Stellwerk's operator.",
    ).coded('provider_unreachable'),
  UNAUTHORIZED: signedOut,
};

const personOf = ({ id, name, email }: Person): Person => ({ id, name, email });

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
    const { allowsPasswords: password, provider, isSignUpOpen, deliverReset } = this.settings;
    return {
      password,
      provider: provider?.name ?? null,
      signUp: isSignUpOpen,
      passwordReset: password && !!deliverReset,
    };
  }

  async findPerson({ headers }: Visitor): Promise<Person | undefined> {
    if (!headers.get('cookie')?.includes('stellwerk.session_token')) return undefined;
    const session = await this.call(({ api }) => api.getSession({ headers }));
    return session ? personOf(session.user) : undefined;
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
    maxMembers: number,
  ): Promise<Person> {
    this.requirePasswords();
    await countVisitor(visitor.address);
    if (invitation !== undefined) await checkInvitation(invitation, body.email, maxMembers);
    if (!(await maySignUp(this.settings, body.email, invitation)))
      throw new Refusal(
        'forbidden',
        "Sign-up is closed. Ask a member of this Stellwerk's first workspace for an invitation.",
      ).coded('sign_up_closed');
    const { user } = await this.callFor(visitor, ({ api }, call) => api.signUpEmail({ ...call, body }));
    if (invitation !== undefined) await join(user, invitation, maxMembers);
    return personOf(user);
  }

  async signIn(visitor: Visitor, body: SignInRequest): Promise<Person> {
    this.requirePasswords();
    const { user } = await guessing(body.email, visitor.address, () =>
      this.callFor(visitor, ({ api }, call) => api.signInEmail({ ...call, body })),
    );
    return personOf(user);
  }

  async signOut(visitor: Visitor, everywhere = false): Promise<void> {
    if (everywhere) await this.callFor(visitor, ({ api }, call) => api.revokeSessions(call));
    await this.callFor(visitor, ({ api }, call) => api.signOut(call));
  }

  /** Ends the account's other sessions. */
  async changePassword(visitor: Visitor, change: PasswordChange): Promise<void> {
    this.requirePasswords();
    const { email } = await this.requirePerson(visitor);
    const body = { ...change, revokeOtherSessions: true };
    await guessing(email, visitor.address, () =>
      this.callFor(visitor, ({ api }, call) => api.changePassword({ ...call, body })),
    );
  }

  /** Answers alike whether or not the account exists. */
  async requestReset(visitor: Visitor, email: string): Promise<void> {
    if (!this.ways.passwordReset)
      throw new Refusal('conflict', 'This Stellwerk sends no reset mails. Its operator can make you a link.');
    await countVisitor(visitor.address);
    await countAttempt(`reset/${email}`, limits.resetsPerEmail, 'reset mails for this email');
    await this.deliverReset(email);
  }

  async deliverReset(email: string): Promise<void> {
    await this.call(({ api }) => api.requestPasswordReset({ body: { email } }));
  }

  /** Ends all of the account's sessions. */
  async resetPassword(visitor: Visitor, body: PasswordReset): Promise<void> {
    this.requirePasswords();
    await countVisitor(visitor.address);
    await this.call(({ api }) => api.resetPassword({ body }));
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
    if (!provider) throw new Refusal('not_found', 'This Stellwerk has no sign-in provider.');
    return providerIdOf(provider);
  }

  private requirePasswords(): void {
    if (!this.settings.allowsPasswords)
      throw new Refusal('forbidden', 'Passwords are switched off. Sign in through the provider.').coded(
        'passwords_off',
      );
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
      throw refusals[(error as { body?: { code?: string } }).body?.code ?? '']?.() ?? error;
    }
  }
}
