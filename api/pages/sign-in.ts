import { getOffer, join } from '../../domain/accounts/joining.ts';
import { authPath, invitationCookie, resetPath, verifyPath } from '../../domain/accounts/settings.ts';
import { Refusal } from '../../domain/errors.ts';
import { joinPath } from '../../domain/workspaces/invitations.ts';
import {
  PasswordReset,
  ResetRequest,
  SignInRequest,
  SignUpRequest,
} from '../../schemas/accounts/accounts.ts';
import { own } from '../../schemas/json.ts';
import { phrase, verbatim, type Phrase } from '../../schemas/phrase.ts';
import { fieldsOf, localPath, orAgain, paramOf, signedIn, type Page, type Visit } from './page.ts';

const returnPath = `${authPath}/return`;
const invitationMs = 15 * 60_000;

/** By the codes with which the way back from the provider can end. */
const providerProblems: Record<string, Phrase> = {
  not_invited: phrase(
    'There is no account for you yet. Open the link of an invitation for the email that the provider has for you.',
    'Für Sie gibt es noch kein Konto. Öffnen Sie eine Einladung für die Adresse, die der Anbieter von Ihnen hat.',
  ),
  account_not_linked: phrase(
    'An account with this email exists. Sign in with its password, and connect the provider on your account page.',
    'Zu dieser Adresse gibt es ein Konto. Melden Sie sich mit dem Passwort an, und verknüpfen Sie den Anbieter unter „Konto“.',
  ),
  email_does_not_match: phrase(
    'The provider has another email for you than this account.',
    'Der Anbieter hat eine andere Adresse von Ihnen als dieses Konto.',
  ),
  unable_to_link_account: phrase(
    'The provider does not vouch for your email, so it cannot be connected.',
    'Der Anbieter bestätigt Ihre Adresse nicht, daher lässt er sich nicht verknüpfen.',
  ),
  account_disabled: phrase(
    "This account is disabled. Ask Stellwerk's operator.",
    'Dieses Konto ist gesperrt. Wenden Sie sich an den Betreiber.',
  ),
  email_not_found: phrase(
    'The provider did not tell your email.',
    'Der Anbieter hat Ihre Adresse nicht genannt.',
  ),
  access_denied: phrase(
    'The sign-in was cancelled at the provider.',
    'Die Anmeldung wurde beim Anbieter abgebrochen.',
  ),
};

export function providerProblemIn({ request: { query } }: Visit): Phrase[] | undefined {
  if (typeof query.error !== 'string') return undefined;
  const problem =
    own(providerProblems, query.error) ??
    phrase(
      'The sign-in through the provider did not work. Try again.',
      'Die Anmeldung über den Anbieter hat nicht geklappt. Versuchen Sie es erneut.',
    );
  return [problem];
}

function showSignIn(visit: Visit): void {
  const next = localPath(visit.form.next ?? visit.request.query.next);
  if (visit.person) visit.goTo(next);
  else
    visit.show('signIn', { title: phrase('Sign in', 'Anmelden'), next, problems: providerProblemIn(visit) });
}

function showSignUp({ services, show }: Visit): void {
  if (!services.accounts.ways.signUp)
    throw new Refusal(
      'forbidden',
      phrase(
        'Sign-up is closed. Ask an admin for an invitation.',
        'Ein Konto gibt es nur auf Einladung. Bitten Sie einen Admin darum.',
      ),
    ).coded('sign_up_closed');
  show('signUp', { title: phrase('Create an account', 'Konto anlegen') });
}

async function showInvitation(visit: Visit): Promise<void> {
  const invitation = paramOf(visit, 'token');
  const offer = await getOffer(invitation);
  const title =
    offer.email === null ? phrase('Set up Stellwerk', 'Stellwerk einrichten') : verbatim(offer.workspace);
  visit.show('signUp', { title, offer, invitation, next: visit.request.path });
}

async function signUp({ services, visitor, form, goTo }: Visit, invitation?: string): Promise<void> {
  await services.accounts.signUp(visitor, fieldsOf(SignUpRequest, { ...form, invitation }), services);
  goTo('/app');
}

const showResetRequest = ({ show }: Visit) =>
  show('resetRequest', { title: phrase('Reset your password', 'Passwort zurücksetzen') });

async function showReset(visit: Visit): Promise<void> {
  const isTakeover = await visit.services.accounts.isTakeover(paramOf(visit, 'token'));
  visit.show('reset', { title: phrase('Choose a new password', 'Neues Passwort wählen'), isTakeover });
}

export const signInPages: Page[] = [
  { method: 'get', path: '/sign-in', serve: showSignIn },
  {
    method: 'post',
    path: '/sign-in',
    serve: orAgain(showSignIn, async ({ services, visitor, form, goTo }) => {
      await services.accounts.signIn(visitor, fieldsOf(SignInRequest, form));
      goTo(localPath(form.next));
    }),
  },
  {
    method: 'post',
    path: '/sign-out',
    async serve({ services, visitor, person, form, goTo }) {
      if (person) await services.accounts.signOut(visitor, form.everywhere !== undefined);
      goTo(form.next ? localPath(form.next) : '/sign-in');
    },
  },
  { method: 'get', path: '/sign-up', serve: showSignUp },
  { method: 'post', path: '/sign-up', serve: orAgain(showSignUp, (visit) => signUp(visit)) },
  { method: 'get', path: `${joinPath}/:token`, serve: showInvitation },
  {
    method: 'post',
    path: `${joinPath}/:token`,
    serve: orAgain(showInvitation, async (visit) => {
      if (!visit.person) return signUp(visit, paramOf(visit, 'token'));
      const { workspace } = await join(visit.services, visit.person, paramOf(visit, 'token'));
      visit.goTo(`/app/?workspace=${workspace}`);
    }),
  },
  {
    method: 'post',
    path: `${authPath}/provider`,
    async serve({ services, visitor, person, response, form: { invitation, next }, goTo }) {
      // In a cookie and not in the way back, which is stored.
      if (invitation)
        response.cookie(invitationCookie, invitation, {
          path: authPath,
          httpOnly: true,
          sameSite: 'lax',
          maxAge: invitationMs,
        });
      const ways = {
        next: invitation ? returnPath : localPath(next),
        onError: person ? '/account' : '/sign-in',
      };
      goTo(await services.accounts.beginWithProvider(visitor, ways));
    },
  },
  {
    method: 'get',
    path: `${authPath}/callback`,
    async serve({ services, visitor, request, response, goTo }) {
      const next = await services.accounts.finishWithProvider(
        visitor,
        new URL(request.url, services.publicUrl).search,
      );
      const invitation = new RegExp(`${invitationCookie}=([\\w-]+)`).exec(request.get('Cookie') ?? '')?.[1];
      response.clearCookie(invitationCookie, { path: authPath });
      goTo(next === returnPath ? localPath(invitation && `${joinPath}/${invitation}`) : next);
    },
  },
  {
    method: 'get',
    path: `${verifyPath}/:token`,
    serve: signedIn(({ show }) =>
      show('verify', { title: phrase('Verify your email', 'Adresse bestätigen') }),
    ),
  },
  {
    method: 'post',
    path: `${verifyPath}/:token`,
    serve: signedIn(async (visit) => {
      await visit.services.accounts.verify(visit.visitor, paramOf(visit, 'token'));
      visit.show('message', {
        title: phrase('Verify your email', 'Adresse bestätigen'),
        done: phrase('Your email is verified.', 'Ihre Adresse ist bestätigt.'),
      });
    }),
  },
  { method: 'get', path: resetPath, serve: showResetRequest },
  {
    method: 'post',
    path: resetPath,
    serve: orAgain(showResetRequest, async ({ services, visitor, form, show }) => {
      await services.accounts.requestReset(visitor, fieldsOf(ResetRequest, form).email);
      show('message', {
        title: phrase('Check your mail', 'Sehen Sie in Ihr Postfach'),
        done: phrase(
          'If that email has an account, a link is on its way.',
          'Gibt es zu dieser Adresse ein Konto, ist ein Link unterwegs.',
        ),
      });
    }),
  },
  { method: 'get', path: `${resetPath}/:token`, serve: showReset },
  {
    method: 'post',
    path: `${resetPath}/:token`,
    serve: orAgain(showReset, async (visit) => {
      const reset = fieldsOf(PasswordReset, { ...visit.form, token: paramOf(visit, 'token') });
      await visit.services.accounts.resetPassword(visit.visitor, reset);
      visit.show('signIn', {
        title: phrase('Sign in', 'Anmelden'),
        person: undefined,
        next: '/app',
        done: phrase('Your new password is set.', 'Ihr neues Passwort ist gespeichert.'),
      });
    }),
  },
];
