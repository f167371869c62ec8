import type { Notice } from '../../schemas/notices/notices.ts';
import { inLanguage, joinPhrases, phrase, verbatim, type Phrase } from '../../schemas/phrase.ts';
import { translatorFor, type Reader } from '../../schemas/waits/reader.ts';
import type { Mail } from '../mailer.ts';

/** A notice before it is put into its recipient's language. */
export interface Message extends Omit<Notice, 'text'> {
  text: Phrase;
  /** A mail is plain text, so it can use the names that authors chose. A chat would read them as markup. */
  inMail?: { text: Phrase; stepName?: string };
}

const listedInMail = 50;

/** Each ends a sentence that begins with the run. */
export const happenings = {
  failure: phrase('has failed', 'ist fehlgeschlagen'),
  refusedUndo: phrase('has ended, and its undo was refused', 'ist beendet und ließ sich nicht zurücknehmen'),
  tooFewDeciders: phrase(
    'has too few people left to decide it, and needs an admin to reassign it',
    'hat zu wenige Personen, die entscheiden können. Ein Admin muss die Entscheidung neu zuweisen',
  ),
  handover: phrase(
    'has stopped, and its owner has left. It needs an admin to hand it over',
    'ist angehalten und gehört einem ausgeschiedenen Mitglied. Ein Admin muss den Lauf übergeben',
  ),
  balance: phrase(
    "has stopped, as the workspace's balance is used up. It needs an admin to top it up",
    'ist angehalten, weil das Guthaben aufgebraucht ist. Ein Admin muss es aufladen',
  ),
  monthly_limit: phrase(
    "has stopped at its owner's monthly limit. It needs an admin to raise that",
    'ist angehalten, weil das Monatslimit des Mitglieds erreicht ist. Ein Admin muss es erhöhen',
  ),
};

export function sentenceOf(run: Phrase, happening: Phrase, reminder: number): Phrase {
  const opening = reminder > 0 ? [phrase('Reminder:', 'Erinnerung:')] : [];
  return joinPhrases([...opening, run, happening], ' ');
}

function paragraphOf({ text, inMail, url, expiresAt }: Message, reader: Reader): string {
  const t = translatorFor(reader);
  const [step, time] = [inMail?.stepName, expiresAt && reader.formatTime(expiresAt)];
  return [
    `${inLanguage(inMail?.text ?? text, reader.language)}.`,
    step && t(`Step: ${step}`, `Schritt: ${step}`),
    time && t(`It expires at ${time}.`, `Die Frist endet am ${time}.`),
    url,
  ]
    .filter(Boolean)
    .join('\n');
}

export function mailOf(messages: Message[], reader: Reader, publicUrl: string): Mail {
  const [first] = messages;
  const [count, more] = [messages.length, messages.length - listedInMail];
  const paragraphs = [
    ...messages.slice(0, listedInMail).map((message) => verbatim(paragraphOf(message, reader))),
    ...(more > 0
      ? [phrase(`And ${more} more:\n${publicUrl}/inbox`, `Weitere (${more}) im Eingang:\n${publicUrl}/inbox`)]
      : []),
    phrase(
      `-- \nOpening a link decides nothing. You can switch these mails off:\n${publicUrl}/account`,
      `-- \nMit dem Öffnen eines Links entscheiden Sie noch nichts. Diese E-Mails können Sie hier abschalten:\n${publicUrl}/account`,
    ),
  ];
  return {
    subject:
      first && count === 1
        ? (first.inMail?.text ?? first.text)
        : phrase(`${count} runs need you`, `${count} Läufe brauchen Ihre Aufmerksamkeit`),
    text: joinPhrases(paragraphs, '\n\n'),
  };
}
