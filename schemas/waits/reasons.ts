import { phrase, type Phrase } from '../phrase.ts';
import type { InterruptionReason } from '../runs/waits.ts';

interface Reason {
  title: Phrase;
  remedy: Phrase;
  /** The interruption's own message says the same as the remedy, in the terms of the API. */
  isMessageTechnical?: boolean;
}

const tryLater = phrase(
  'Resume the run once it answers again.',
  'Setzen Sie den Lauf fort, sobald er wieder antwortet.',
);

export const reasons: Record<InterruptionReason, Reason> = {
  overloaded: {
    title: phrase(
      'A service is busy or cannot be reached',
      'Ein Dienst ist ausgelastet oder nicht erreichbar',
    ),
    remedy: tryLater,
  },
  timeout: {
    title: phrase('A service did not answer in time', 'Ein Dienst hat nicht rechtzeitig geantwortet'),
    remedy: tryLater,
  },
  no_model: {
    title: phrase('There is no model to ask', 'Es steht kein Modell bereit'),
    remedy: phrase(
      'An admin can set one up, in the app under Workspace. Then resume the run.',
      'Ein Admin kann unter „Arbeitsbereich“ → „Modelle“ eines einrichten. Setzen Sie den Lauf danach fort.',
    ),
  },
  no_credit: {
    title: phrase('The credit is used up', 'Das Guthaben ist aufgebraucht'),
    remedy: phrase(
      'Ask an admin for more. Then resume the run.',
      'Bitten Sie einen Admin um mehr. Setzen Sie den Lauf danach fort.',
    ),
  },
  budget: {
    title: phrase('The budget is used up', 'Das Budget ist aufgebraucht'),
    remedy: phrase(
      'The run goes on only if it may spend more.',
      'Der Lauf geht nur weiter, wenn er mehr ausgeben darf.',
    ),
  },
  reconnect: {
    title: phrase(
      'A connection is missing, or has to be renewed',
      'Eine Verbindung fehlt oder muss erneuert werden',
    ),
    remedy: phrase(
      'Connect in the app under Tools. Then resume the run.',
      'Verbinden Sie den Dienst unter „Werkzeuge“. Setzen Sie den Lauf danach fort.',
    ),
    isMessageTechnical: true,
  },
  permission: {
    title: phrase('The run is no longer allowed to do this', 'Der Lauf darf das nicht mehr'),
    remedy: phrase(
      'Resume the run once that is put right, or discard it.',
      'Setzen Sie den Lauf fort, sobald das behoben ist, oder verwerfen Sie ihn.',
    ),
  },
  handover: {
    title: phrase('A handover has not been accepted yet', 'Eine Übergabe ist noch nicht angenommen'),
    remedy: phrase(
      'The run goes on once its new owner has accepted it in their inbox. It then uses their connections.',
      'Der Lauf geht weiter, sobald die Übergabe im Eingang angenommen ist. Er nutzt dann die Verbindungen der Person, die ihn übernommen hat.',
    ),
    isMessageTechnical: true,
  },
  result_needed: {
    title: phrase('It arrived, and values are missing', 'Es ist angekommen, und es fehlen Werte'),
    remedy: phrase(
      'It is not sent again. Later steps need values from the answer, so look them up in the other system. The run waits until you have them.',
      'Es wird nicht erneut gesendet. Spätere Schritte brauchen Werte aus der Antwort: Sehen Sie im anderen System nach. Der Lauf wartet, bis Sie sie haben.',
    ),
    isMessageTechnical: true,
  },
  outcome_unknown: {
    title: phrase('Did this arrive?', 'Ist das angekommen?'),
    remedy: phrase(
      'Stellwerk got no clear answer, and will not risk doing it twice. Look in the other system for an entry with the values below, and say what you find.',
      'Stellwerk hat keine klare Antwort erhalten und riskiert nicht, es doppelt zu tun. Suchen Sie im anderen System einen Eintrag mit den Werten unten, und geben Sie an, was Sie gefunden haben.',
    ),
    isMessageTechnical: true,
  },
};
