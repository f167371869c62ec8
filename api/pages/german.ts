import { markIfUnverified } from '../../schemas/accounts/unverified.ts';
import { limits } from '../../schemas/limits.ts';
import { madeUpAddress } from '../../schemas/runs/made-up-address.ts';
import type { Outcome } from '../../schemas/runs/waits.ts';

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
  [madeUpAddress.label]: madeUpAddress.germanLabel,
  [madeUpAddress.text]: madeUpAddress.germanText,
  'Open the app': 'Zur App',
  'Sign out': 'Abmelden',
  'To your inbox': 'Zum Eingang',
  'You are signed in as': 'Sie sind angemeldet als',
  Join: 'Beitreten',
  'Sign out to accept it': 'Abmelden, um sie anzunehmen',
  'from outside': 'von außen',
  'No values': 'Keine Werte',
  Approve: 'Freigeben',
  'Answer a question': 'Frage beantworten',
  Interrupted: 'Unterbrochen',
  'More is waiting behind these.': 'Dahinter wartet mehr.',
  'Nothing waits for you.': 'Nichts wartet auf Sie.',
  'Waits for you since': 'Wartet auf Sie seit',
  'and expires at': 'und das bis',
  'will get these values': 'erhält diese Werte',
  'For your information': 'Zu Ihrer Information',
  Comment: 'Kommentar',
  Reject: 'Ablehnen',
  "The workflow's model asks": 'Das Modell des Workflows fragt',
  'Your answer': 'Ihre Antwort',
  'Send answer': 'Antwort senden',
  'called by': 'aufgerufen von',
  'another run': 'einem anderen Lauf',
  Failed: 'Fehlgeschlagen',
  at: 'bei',
  'Open the interrupted run below this one': 'Den unterbrochenen Lauf darunter öffnen',
  "Only the run's owner can make it go on.": 'Nur wem der Lauf gehört, kann ihn fortsetzen.',
  Steps: 'Schritte',
  'Done: it arrived': 'Ja, es ist angekommen',
  'Not done: send it': 'Nein, erneut senden',
  'Enter the values': 'Werte eingeben',
  Resume: 'Fortsetzen',
  'Discard the run': 'Lauf verwerfen',
  'Retry from that step': 'Ab diesem Schritt wiederholen',
  'Open the approval': 'Zur Freigabe',
  'Open the question': 'Zur Frage',
  queued: 'eingereiht',
  running: 'läuft',
  waiting: 'wartet',
  interrupted: 'unterbrochen',
  completed: 'abgeschlossen',
  failed: 'fehlgeschlagen',
  skipped: 'übersprungen',
  rejected: 'abgelehnt',
  cancelled: 'abgebrochen',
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

export function germanClosing(outcome: Outcome | null): string {
  if (outcome?.status === 'approved' || outcome?.status === 'rejected' || outcome?.status === 'answered') {
    const verb = { approved: 'Freigegeben', rejected: 'Abgelehnt', answered: 'Beantwortet' }[outcome.status];
    return `${verb} von ${markIfUnverified(outcome.by, outcome.unverified, 'de')}.`;
  }
  return outcome?.status === 'expired' ? 'Die Zeit ist abgelaufen.' : 'Das ist nicht mehr offen.';
}
