import { useState } from 'react';
import { z } from 'zod';
import { escapeHidden } from '../../../schemas/hidden-text.ts';
import { describeCause, remedyOf, StoppedGroup } from '../../../schemas/runs/causes.ts';
import { useGet } from '../../api/queries.ts';
import { Button } from '../../ui/button.tsx';
import { language, read, t } from '../../ui/language.ts';
import { Failed } from '../../ui/states.tsx';
import { actions, countOfRuns } from './bulk-actions.ts';
import type { Filter } from './filters.tsx';
import styles from './list.module.css';
import type { Job } from './use-bulk.ts';
import { useWorkflowNames } from './workflow-names.ts';

const Groups = z.object({ items: z.array(StoppedGroup) });
const shownAtFirst = 3;

interface CausesProps {
  query: Filter;
  onShow: (cause: string | undefined) => void;
  onAct: (job: Job) => void;
}

/** The failed and interrupted runs among those that match, by what has stopped them. */
export function Causes({ query, onShow, onAct }: CausesProps) {
  const { data, error } = useGet('/runs/causes', Groups, { query, refetchInterval: 5000 });
  const { nameOf } = useWorkflowNames();
  const [showsAll, setShowsAll] = useState(false);
  const groups = data?.items ?? [];
  if (groups.length === 0) return <Failed error={error} />;
  const title = t('Stopped runs', 'Angehaltene Läufe');
  const hidden = showsAll ? 0 : Math.max(groups.length - shownAtFirst, 0);
  return (
    <section className="stack tight" aria-label={title}>
      <h2>{title}</h2>
      <ul className={styles.causes}>
        {groups.slice(0, groups.length - hidden).map((group) => {
          const { cause, count, message, workflow } = group;
          const action = remedyOf(group);
          const words = describeCause({ ...group, workflow: workflow && nameOf(workflow) }, { language });
          return (
            <li key={cause}>
              <div>
                <strong>{`${countOfRuns(count)}: ${words}`}</strong>
                <p className="soft" title={escapeHidden(read(message))}>
                  {escapeHidden(read(message))}
                </p>
              </div>
              <Button look="quiet" onClick={() => onShow(query.cause ? undefined : cause)}>
                {query.cause ? t('Show other runs too', 'Auch andere anzeigen') : t('Show', 'Anzeigen')}
              </Button>
              {action && (
                <Button onClick={() => onAct({ action, matching: { ...query, cause } })}>
                  {actions[action].label}
                </Button>
              )}
              {query.cause && (action === 'retry' || action === 'resume') && (
                <Button look="danger" onClick={() => onAct({ action: 'discard', matching: query })}>
                  {actions.discard.label}
                </Button>
              )}
            </li>
          );
        })}
      </ul>
      {hidden > 0 && (
        <div>
          <Button look="quiet" onClick={() => setShowsAll(true)}>
            {t(`More causes (${hidden})`, `Weitere Ursachen (${hidden})`)}
          </Button>
        </div>
      )}
    </section>
  );
}
