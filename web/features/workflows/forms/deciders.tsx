import { use } from 'react';
import { t } from '../../../ui/language.ts';
import { AddButton, Card } from './parts/groups.tsx';
import { Duration, type InputProps } from './parts/inputs.tsx';
import { Offered } from './parts/offered.ts';
import { MemberPicks } from './parts/picks.tsx';
import { Spot } from './parts/spot.ts';

// The settings on who decides, which an approval and an `ask` step have in common.

const starter = '{{ run.startedBy }}';
const threeDays = 3 * 24 * 3600;

/** Members, by name or from a field. */
export function DeciderPicks({ spot, ...props }: InputProps) {
  const fromFields = (use(Offered) ?? [])
    .filter(({ name }) => !name.startsWith('run.'))
    .map(({ name }) => [`{{ ${name} }}`, t(`From the field ${name}`, `Aus dem Feld ${name}`)] as const);
  // One name may stand without a list, and must not be lost when a second is added.
  const list = typeof spot.value === 'string' ? new Spot([spot.value], spot.set, spot.path) : spot;
  const more = [
    [starter, t('Whoever started the run', 'Wer den Lauf gestartet hat')] as const,
    ['{{ run.owner }}', t('Whoever it runs for', 'Die Person, der dieser Lauf gehört')] as const,
    ...fromFields,
  ];
  return <MemberPicks {...props} spot={list} more={more} />;
}

export function ExclusionFields({ terms }: { terms: Spot }) {
  return (
    <DeciderPicks
      spot={terms.at('exclude')}
      label={t('Never decided by', 'Darf nicht entscheiden')}
      hint={t(
        'Not as a deputy either, nor after a reassignment or an escalation.',
        'Auch nicht als Vertretung, nach einer Zuweisung oder einer Eskalation.',
      )}
    />
  );
}

export function EscalationFields({ terms }: { terms: Spot }) {
  const escalate = terms.at('escalate');
  if (escalate.value === undefined)
    return (
      <AddButton onClick={() => escalate.set({ afterSeconds: threeDays })}>
        {t('Escalate…', 'Eskalieren …')}
      </AddButton>
    );
  return (
    <Card spot={escalate} title={t('Escalation', 'Eskalation')}>
      <Duration
        spot={escalate.at('afterSeconds')}
        label={t('If undecided after', 'Ohne Entscheidung nach')}
      />
      <DeciderPicks
        spot={escalate.at('to')}
        label={t('Escalate to', 'Eskalieren an')}
        hint={t(
          'They are told, and may decide too.',
          'Diese Personen werden benachrichtigt und dürfen ebenfalls entscheiden.',
        )}
      />
    </Card>
  );
}
