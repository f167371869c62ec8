import { limits } from '../../schemas/limits.ts';

/** The plain pages, for a browser that prefers German. A text that is missing here stays English. */
export const german: Record<string, string> = {
  'Sign in': 'Anmelden',
  Email: 'E-Mail',
  Password: 'Passwort',
  'New password': 'Neues Passwort',
  'Your name': 'Ihr Name',
  'At least': 'Mindestens',
  characters: 'Zeichen',
  'Continue with': 'Weiter mit',
  'Forgot your password?': 'Passwort vergessen?',
  'Create an account': 'Konto anlegen',
  'Create account': 'Konto anlegen',
  'Have an account?': 'Sie haben ein Konto?',
  'Set up Stellwerk': 'Stellwerk einrichten',
  'This link makes you the first admin. It works once.':
    'Mit diesem Link werden Sie der erste Admin. Er gilt einmal.',
  'is invited as an admin': 'ist als Admin eingeladen',
  'is invited as a user': 'ist als Nutzer eingeladen',
  'Reset your password': 'Passwort zurücksetzen',
  'Send me a link': 'Link senden',
  'This Stellwerk sends no mail. Ask whoever runs it for a link.':
    'Dieses Stellwerk verschickt keine E-Mails. Bitten Sie den Betreiber um einen Link.',
  'Check your mail': 'Sehen Sie in Ihr Postfach',
  'If that email has an account, a link is on its way.':
    'Gibt es zu dieser Adresse ein Konto, ist ein Link unterwegs.',
  'Choose a new password': 'Neues Passwort wählen',
  'Set password': 'Passwort festlegen',
  'Ask for a new link': 'Neuen Link anfordern',
  'Your new password is set.': 'Ihr neues Passwort gilt.',
  'The email of this account is not verified, so someone else may have made it. If so, its API keys, connections and installations end with the new password.':
    'Die Adresse dieses Kontos ist nicht bestätigt, also kann es jemand anderes angelegt haben. In dem Fall enden mit dem neuen Passwort seine API-Schlüssel, Verbindungen und Installationen.',
  'Who made this account?': 'Wer hat dieses Konto angelegt?',
  'I did: keep everything': 'Ich selbst: alles behalten',
  'Someone else: end their access': 'Jemand anderes: Zugriff beenden',
  'Verify your email': 'Adresse bestätigen',
  'This email is mine': 'Das ist meine Adresse',
  'Your email is verified.': 'Ihre Adresse ist bestätigt.',
  'That did not work': 'Das hat nicht geklappt',
  Inbox: 'Eingang',
  'Open the app': 'Zur App',
  'Sign out': 'Abmelden',
  'To your inbox': 'Zum Eingang',
  'You are signed in as': 'Sie sind angemeldet als',
  Join: 'Beitreten',
  'Sign out to accept it': 'Abmelden, um sie anzunehmen',
};

const { min, max } = limits.passwordCharacters;
const password = `Das Passwort muss ${min} bis ${max} Zeichen haben.`;

/** By the field that was refused. */
export const germanFieldProblems: Record<string, string> = {
  email: 'Bitte geben Sie eine gültige E-Mail-Adresse ein.',
  name: 'Bitte geben Sie Ihren Namen ein.',
  password,
  newPassword: password,
};
