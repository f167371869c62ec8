import { phrase, type Phrase } from '../phrase.ts';
import type { CreditCap } from '../runs/waits.ts';

/** Says more closely than the reason `no_credit` what is used up. */
export const creditCaps: Record<CreditCap, { title: Phrase; remedy: Phrase }> = {
  balance: {
    title: phrase("The workspace's balance is used up", 'Das Guthaben des Arbeitsbereichs ist aufgebraucht'),
    remedy: phrase(
      'An admin can top it up, in the app under Workspace, and resume the run with that.',
      'Ein Admin kann es unter „Arbeitsbereich“ → „Guthaben“ aufladen und den Lauf dabei fortsetzen.',
    ),
  },
  monthly_limit: {
    title: phrase('The monthly limit is reached', 'Das Monatslimit ist erreicht'),
    remedy: phrase(
      "Resume the run once an admin has raised its owner's limit, or next month.",
      'Setzen Sie den Lauf fort, sobald ein Admin das Limit erhöht hat, oder im nächsten Monat.',
    ),
  },
};
