import { textOrJson } from '../../schemas/json.ts';
import { de, en, joinPhrases, mapPhrase, phrase, verbatim, type Phrase } from '../../schemas/phrase.ts';
import type { Run } from '../../schemas/runs/run.ts';
import type { CardRecord } from '../../store/chat/cards.ts';

/** The German is in the accusative. */
export function subjectOf(type: CardRecord['type'], name: string): Phrase {
  return {
    workflow: phrase(`the workflow "${name}"`, `den Workflow „${name}“`),
    document: phrase("this agent's documents", 'die Dokumente dieses Agenten'),
    knowledge: phrase('global knowledge', 'das globale Wissen'),
  }[type];
}

export const cardTexts = {
  start: (subject: Phrase) => phrase(`Start ${en(subject)}?`, `Möchten Sie ${de(subject)} starten?`),
  add: (subject: Phrase) =>
    phrase(`Add this to ${en(subject)}?`, `Möchten Sie das in ${de(subject)} aufnehmen?`),
  allow: (tool: string) => phrase(`Allow ${tool}?`, `${tool} erlauben?`),
  denied: (subject: Phrase) =>
    phrase(`Access denied: ${en(subject)}.`, `Sie haben keinen Zugriff auf ${de(subject)}.`),
  declined(subject: Phrase, comment?: string) {
    const text = phrase(`Declined: ${en(subject)}.`, `Der Vorschlag für ${de(subject)} wurde abgelehnt.`);
    return comment ? joinPhrases([text, verbatim(comment)], ' ') : text;
  },
  confirmed: phrase('Confirmed.', 'Bestätigt.'),
  failed: (cause: Phrase) =>
    phrase(`Nothing was done: ${en(cause)}`, `Es wurde nichts ausgeführt: ${de(cause)}`),
  added: (subject: Phrase, key: string) =>
    phrase(`Added to ${en(subject)}, as "${key}".`, `Als „${key}“ in ${de(subject)} aufgenommen.`),
  deleted: (name: string) =>
    phrase(`The run of "${name}" has been deleted.`, `Der Lauf von „${name}“ wurde gelöscht.`),
};

/** @param step The name of the step at which the run is, or failed. */
export function describeRun(name: string, run: Run, step: string | undefined, seconds = 0): Phrase {
  const { status, output, error, reason, interruption } = run;
  const shown = textOrJson(output);
  const cause =
    (status === 'interrupted' ? interruption?.message : status === 'failed' ? error?.message : reason) ??
    verbatim('');
  const running = phrase('is running.', 'läuft.');
  const texts = {
    queued: running,
    running,
    waiting: phrase('waits for a person.', 'wartet auf eine Person.'),
    interrupted: phrase(`is interrupted: ${en(cause)}`, `ist unterbrochen: ${de(cause)}`),
    completed:
      output === null
        ? phrase('completed.', 'ist abgeschlossen.')
        : phrase(
            `completed in ${seconds} s: ${shown}`,
            `ist nach ${seconds.toLocaleString('de')} s abgeschlossen: ${shown}`,
          ),
    failed: step
      ? phrase(`failed at "${step}": ${en(cause)}`, `ist bei „${step}“ fehlgeschlagen: ${de(cause)}`)
      : phrase(`failed: ${en(cause)}`, `ist fehlgeschlagen: ${de(cause)}`),
    skipped: phrase(`skipped this case: ${en(cause)}`, `hat diesen Fall übersprungen: ${de(cause)}`),
    rejected: phrase(`was rejected: ${en(cause)}`, `wurde abgelehnt: ${de(cause)}`),
    cancelled: mapPhrase(phrase(`was cancelled. ${en(cause)}`, `wurde abgebrochen. ${de(cause)}`), (text) =>
      text.trim(),
    ),
  };
  return joinPhrases([phrase(`"${name}"`, `„${name}“`), texts[status]], ' ');
}
