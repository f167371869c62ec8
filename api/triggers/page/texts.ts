import { describeBytes, limits } from '../../../schemas/limits.ts';
import { inLanguage, phrase, languageOfLocale, type Language } from '../../../schemas/phrase.ts';

const perFile = describeBytes(limits.fileBytes);
const inAll = describeBytes(limits.submissionBytes);
const ofText = describeBytes(limits.requestBytes);

const phrases = {
  optional: phrase('optional', 'optional'),
  choose: phrase('Please choose', 'Bitte wählen'),
  send: phrase('Send', 'Absenden'),
  privacy: phrase('Privacy notice', 'Datenschutzhinweise'),
  oneFile: phrase(`One file of up to ${perFile}.`, `Eine Datei bis ${perFile}.`),
  severalFiles: phrase(
    `Up to ${limits.filesPerField} files of ${perFile} each, ${inAll} in all.`,
    `Bis zu ${limits.filesPerField} Dateien mit je ${perFile}, insgesamt ${inAll}.`,
  ),
  attachAgain: phrase(
    'Please choose this again: files are not kept when something needs correcting.',
    'Bitte erneut auswählen: Dateien bleiben bei einer Korrektur nicht erhalten.',
  ),
  item: phrase('Item', 'Eintrag'),
  addItem: phrase('Add an item', 'Eintrag hinzufügen'),
  blankItems: phrase('An item that is left blank is not sent.', 'Ein leerer Eintrag wird nicht gesendet.'),
  noMoreItems: phrase(
    `This page takes up to ${limits.itemsPerFormPage} items.`,
    `Diese Seite nimmt bis zu ${limits.itemsPerFormPage} Einträge an.`,
  ),
  notSent: phrase('Not sent yet', 'Noch nicht gesendet'),
  correct: phrase(
    'Please correct this and send the form again.',
    'Bitte korrigieren Sie Folgendes und senden Sie das Formular erneut ab.',
  ),
  sent: phrase('Sent', 'Gesendet'),
  thanks: phrase(
    'Thank you. We have received your submission.',
    'Vielen Dank. Wir haben Ihre Angaben erhalten.',
  ),
  again: phrase('Fill in the form again', 'Formular erneut ausfüllen'),
  form: phrase('Form', 'Formular'),
  missing: phrase('Please fill this in.', 'Bitte füllen Sie dieses Feld aus.'),
  missingChoice: phrase('Please choose one.', 'Bitte treffen Sie eine Auswahl.'),
  missingFile: phrase('Please choose a file.', 'Bitte wählen Sie eine Datei.'),
  consent: phrase('Please tick this box to go on.', 'Bitte stimmen Sie zu, um fortzufahren.'),
  unknown: phrase(
    'The form has no such field. It may have changed since you opened it.',
    'Dieses Feld gibt es im Formular nicht. Vielleicht wurde es inzwischen geändert.',
  ),
  noForm: phrase(
    'There is no form at this address. Please ask for the current link.',
    'Unter dieser Adresse gibt es kein Formular. Bitte fragen Sie nach dem aktuellen Link.',
  ),
  paused: phrase(
    'This form is paused and takes no submissions at the moment.',
    'Dieses Formular ist pausiert und nimmt zurzeit nichts an.',
  ),
  tooLarge: phrase(
    `Nothing was sent, because it is too large: the limits are ${inAll} of files and ${ofText} of text. Please go back and send less.`,
    `Es wurde nichts gesendet, denn es ist zu groß: Möglich sind ${inAll} an Dateien und ${ofText} an Text. Bitte gehen Sie zurück und senden Sie weniger.`,
  ),
  tooMany: phrase(
    'Nothing was sent, because there were too many submissions. Please wait a minute, then reload this page to send it again.',
    'Es wurde nichts gesendet, denn es gab zu viele Einsendungen. Bitte warten Sie eine Minute und laden Sie dann diese Seite neu.',
  ),
  malformed: phrase(
    'Nothing was sent, because the submission could not be read. Please go back and try again.',
    'Es wurde nichts gesendet, denn die Angaben waren nicht lesbar. Bitte gehen Sie zurück und versuchen Sie es erneut.',
  ),
  noRoom: phrase(
    'Nothing was sent, because there is no room to store it at the moment. Please tell whoever gave you this link, and try again later.',
    'Es wurde nichts gesendet, denn zurzeit ist kein Speicherplatz dafür frei. Bitte geben Sie der Stelle Bescheid, von der Sie diesen Link haben, und versuchen Sie es später erneut.',
  ),
  outage: phrase(
    'Something went wrong on our side. Please wait a moment, then reload this page.',
    'Bei uns ist etwas schiefgegangen. Bitte warten Sie einen Moment und laden Sie dann diese Seite neu.',
  ),
};

/** The page's own words in one language, as the markup takes them. */
export type Texts = Record<keyof typeof phrases, string> & { language: Language };

export function textsFor(locale?: string): Texts {
  const language = languageOfLocale(locale);
  const texts = Object.entries(phrases).map(([name, words]) => [name, inLanguage(words, language)]);
  return { ...Object.fromEntries(texts), language } as Texts;
}
