import { Link } from 'wouter';
import { escapeHidden } from '../../../schemas/hidden-text.ts';
import type { BulkResult } from '../../../schemas/runs/bulk.ts';
import { path } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { formatCount } from '../../ui/format.ts';
import { read, t } from '../../ui/language.ts';
import { Failed, Loaded } from '../../ui/states.tsx';
import { actions, countOfRuns } from './bulk-actions.ts';
import styles from './list.module.css';
import { useBulk, type Job, type Target } from './use-bulk.ts';
import { useRunNames } from './workflow-names.ts';

/** Says what will happen to how many runs, then shows the progress and what was refused. Closing it stops the action. */
export function BulkDialog({ job, onClose }: { job: Job; onClose: () => void }) {
  const { label, effect, done, isDangerous } = actions[job.action];
  const { targets, results, acting } = useBulk(job);
  const total = targets.data?.length ?? 0;
  const succeeded = formatCount(results.filter(({ ok }) => ok).length);
  const isOver = acting.isSuccess || targets.data?.length === 0;
  const back = acting.isPending ? t('Stop', 'Anhalten') : t('Back', 'Zurück');
  return (
    <Dialog title={targets.data ? `${label}: ${countOfRuns(total)}` : label} onClose={onClose}>
      <Loaded
        query={targets}
        empty={<p>{t('It applies to none of these runs.', 'Das betrifft keinen dieser Läufe.')}</p>}
      >
        {(runs) =>
          acting.isIdle ? (
            <p>{effect}</p>
          ) : (
            <>
              <progress className={styles.progress} aria-label={label} max={total} value={results.length} />
              <p role="status">
                {t(
                  `${succeeded} of ${formatCount(total)} ${done}`,
                  `${succeeded} von ${formatCount(total)} ${done}`,
                )}
              </p>
              <Refused runs={runs} results={results} />
            </>
          )
        }
      </Loaded>
      <Failed error={acting.error} />
      <div className={styles.buttons}>
        <Button look={isOver ? 'primary' : 'plain'} onClick={onClose}>
          {isOver ? t('Done', 'Fertig') : back}
        </Button>
        {!isOver && (
          <Button
            look={isDangerous ? 'danger' : 'primary'}
            disabled={total === 0}
            isBusy={acting.isPending}
            onClick={() => acting.mutate()}
          >
            {acting.isError ? t('Go on', 'Fortfahren') : label}
          </Button>
        )}
      </div>
    </Dialog>
  );
}

function Refused({ runs, results }: { runs: Target[]; results: BulkResult['items'] }) {
  const nameOf = useRunNames();
  const byId = new Map(runs.map((run) => [run.id, run]));
  const byReason = new Map<string, Target[]>();
  for (const { id, ok, message } of results) {
    const run = byId.get(id);
    if (ok || !run) continue;
    const reason = message ? read(message) : '';
    byReason.set(reason, [...(byReason.get(reason) ?? []), run]);
  }
  return [...byReason].map(([reason, refused]) => (
    <section key={reason} className={styles.refused}>
      <p>
        <strong>
          {t(`${countOfRuns(refused.length)} refused.`, `Nicht möglich für ${countOfRuns(refused.length)}.`)}
        </strong>{' '}
        {escapeHidden(reason)}
      </p>
      <ul>
        {refused.map((run) => (
          <li key={run.id}>
            <Link href={path`/runs/${run.id}`}>{nameOf(run, run.title)}</Link>
          </li>
        ))}
      </ul>
    </section>
  ));
}
