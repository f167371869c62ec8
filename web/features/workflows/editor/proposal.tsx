import { useEffect, useRef } from 'react';
import type { Proposal } from '../../../../schemas/definitions/proposals.ts';
import { escapeHidden } from '../../../../schemas/hidden-text.ts';
import { formatEuros } from '../../../ui/format.ts';
import { read, t } from '../../../ui/language.ts';
import { Notice } from '../../../ui/notice.tsx';
import { Cautions } from './cautions.tsx';
import { Difference } from './difference.tsx';
import styles from './proposal.module.css';
import type { DraftText } from './text.ts';

export function ProposalView({
  before,
  after,
  proposal,
}: {
  before: DraftText;
  after: DraftText;
  proposal: Proposal;
}) {
  const { cautions, problems, note, stopped, model, repairs, costEur } = proposal;
  const top = useRef<HTMLDivElement>(null);
  // The button that had the focus is gone, and reading should begin with the cautions.
  useEffect(() => top.current?.focus(), []);
  return (
    <div ref={top} tabIndex={-1} className={`stack ${styles.proposal}`}>
      <Cautions cautions={cautions} definitions={[after.definition, before.definition]} />
      {problems.length > 0 && (
        <Notice
          tone="bad"
          title={t(
            'Problems remain, which you can mend in the builder',
            'Es bleiben Probleme, die Sie im Editor beheben können',
          )}
        >
          <ul>
            {problems.map(({ path, message }, index) => (
              <li key={index}>
                <code>{path}</code> {read(message)}
              </li>
            ))}
          </ul>
          {stopped && (
            <p>
              {t(
                `The repairs ended early: ${read(stopped)}.`,
                `Die Korrekturen endeten vorzeitig: ${read(stopped)}.`,
              )}
            </p>
          )}
        </Notice>
      )}
      <Difference before={proposal.before ?? ''} after={after.source} />
      <figure className={styles.note}>
        {note && <blockquote>{escapeHidden(note)}</blockquote>}
        <figcaption className="soft">
          {model} · {t('Repairs', 'Korrekturen')}: {repairs} · {formatEuros(costEur)}
        </figcaption>
      </figure>
    </div>
  );
}
