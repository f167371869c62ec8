import type { BulkAction } from '../../../schemas/runs/bulk.ts';
import { formatCount } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';

export const countOfRuns = (count: number): string =>
  count === 1 ? t('1 run', '1 Lauf') : t(`${formatCount(count)} runs`, `${formatCount(count)} Läufe`);

interface ActionTexts {
  label: string;
  effect: string;
  /** Follows a count. */
  done: string;
  isDangerous?: true;
}

const ending = t(
  'They end for good, with the runs that they called. What they have written stays, unless their workflow undoes it. A run with a write in doubt is left as it is.',
  'Die Läufe enden endgültig, samt ihren Unterläufen. Was sie geschrieben haben, bleibt, sofern ihr Workflow es nicht zurücknimmt. Ein Lauf mit unklarem Schreibzugriff bleibt, wie er ist.',
);

export const actions: Record<BulkAction, ActionTexts> = {
  retry: {
    label: t('Retry', 'Wiederholen'),
    effect: t(
      'Each goes on from the step that failed, on its own version. Nothing that was written is written again.',
      'Jeder Lauf geht in seiner Version beim fehlgeschlagenen Schritt weiter. Nichts wird ein zweites Mal geschrieben.',
    ),
    done: t('retried', 'wiederholt'),
  },
  resume: {
    label: t('Resume', 'Fortsetzen'),
    effect: t(
      'Each goes on where it was interrupted. One whose budget is used up may then spend more. A write in doubt is left for you to settle on its run.',
      'Jeder Lauf geht dort weiter, wo er unterbrochen wurde. Ist sein Budget aufgebraucht, darf er dann mehr ausgeben. Einen unklaren Schreibzugriff klären Sie im jeweiligen Lauf.',
    ),
    done: t(
      'tried again. Where the cause remains, they stop again.',
      'erneut versucht. Wo die Ursache bleibt, halten sie wieder an.',
    ),
  },
  lookup: {
    label: t('Look up again', 'Erneut nachschlagen'),
    effect: t(
      'Each asks the other system whether its write in doubt has arrived, and goes on if it has. Otherwise it asks you again. Nothing is sent twice.',
      'Jeder Lauf schlägt im anderen System nach, ob sein unklarer Schreibzugriff angekommen ist, und geht in diesem Fall weiter. Sonst fragt er Sie erneut. Nichts wird doppelt gesendet.',
    ),
    done: t('being looked up', 'zum Nachschlagen gestartet'),
  },
  move: {
    label: t('Move', 'Umziehen'),
    effect: t(
      'Each goes on at the same step, in the version that its owner has installed. A failed one is retried there. A run that cannot move safely is left as it is.',
      'Jeder Lauf geht in der installierten Version beim selben Schritt weiter. Ein fehlgeschlagener wird dort wiederholt. Ein Lauf, der nicht sicher umziehen kann, bleibt, wie er ist.',
    ),
    done: t('moved', 'umgezogen'),
  },
  discard: {
    label: t('Discard', 'Verwerfen'),
    effect: ending,
    done: t('discarded', 'verworfen'),
    isDangerous: true,
  },
  cancel: {
    label: t('Cancel runs', 'Läufe abbrechen'),
    effect: ending,
    done: t('cancelled', 'abgebrochen'),
    isDangerous: true,
  },
};
