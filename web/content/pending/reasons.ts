import { germanNeededResult, germanUnknownOutcome } from '../../../schemas/german.ts';
import type { InterruptionReason } from '../../../schemas/runs/waits.ts';
import { t } from '../../ui/language.ts';

const tryLater = t(
  'Resume the run once it answers again.',
  'Setzen Sie den Lauf fort, sobald er wieder antwortet.',
);

export const reasons: Record<InterruptionReason, { title: string; remedy: string }> = {
  overloaded: {
    title: t('A service is busy or cannot be reached', 'Ein Dienst ist ausgelastet oder nicht erreichbar'),
    remedy: tryLater,
  },
  timeout: {
    title: t('A service did not answer in time', 'Ein Dienst hat nicht rechtzeitig geantwortet'),
    remedy: tryLater,
  },
  no_model: {
    title: t('There is no model to ask', 'Es steht kein Modell bereit'),
    remedy: t(
      'An admin can set one up under Workspace. Then resume the run.',
      'Ein Admin kann im Arbeitsbereich eines einrichten. Setzen Sie den Lauf danach fort.',
    ),
  },
  no_credit: {
    title: t('The credit is used up', 'Das Guthaben ist aufgebraucht'),
    remedy: t(
      'Ask an admin for more. Then resume the run.',
      'Bitten Sie einen Admin um mehr. Setzen Sie den Lauf danach fort.',
    ),
  },
  budget: {
    title: t('The budget is used up', 'Das Budget ist aufgebraucht'),
    remedy: t(
      'The run goes on only if it may spend more.',
      'Der Lauf geht nur weiter, wenn er mehr ausgeben darf.',
    ),
  },
  reconnect: {
    title: t('A connection has to be renewed', 'Eine Verbindung muss erneuert werden'),
    remedy: t(
      'Connect again under Tools. Then resume the run.',
      'Verbinden Sie sich unter Werkzeuge neu. Setzen Sie den Lauf danach fort.',
    ),
  },
  permission: {
    title: t('The run is no longer allowed to do this', 'Der Lauf darf das nicht mehr'),
    remedy: t(
      'Resume the run once that is put right, or discard it.',
      'Setzen Sie den Lauf fort, sobald das behoben ist, oder verwerfen Sie ihn.',
    ),
  },
  result_needed: {
    title: t('It arrived, and values are missing', 'Es ist angekommen, und es fehlen Werte'),
    remedy: t(
      'It is not sent again. Later steps need values from the answer, so look them up in the other system. The run waits until you have them.',
      germanNeededResult,
    ),
  },
  outcome_unknown: {
    title: t('Did this arrive?', 'Ist das angekommen?'),
    remedy: t(
      'Stellwerk got no clear answer, and will not risk doing it twice. Look in the other system for an entry with the values below, and say what you find.',
      germanUnknownOutcome,
    ),
  },
};
