import { useState } from 'react';
import { Link } from 'wouter';
import { escapeHidden } from '../../../schemas/hidden-text.ts';
import { BulkResult, inPortions } from '../../../schemas/runs/bulk.ts';
import { MovePreview, sortOutMoves } from '../../../schemas/runs/move.ts';
import { call, path, send } from '../../api/client.ts';
import { useAll, useChange, usePages } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { read, t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';
import { Failed, Loaded } from '../../ui/states.tsx';
import { countOfRuns } from './bulk-actions.ts';
import styles from './list.module.css';

/** Which of these runs can move, why the others cannot, and the button that moves them. They all go to one version. */
export function MoveOffer({
  workflow,
  previews,
  onMoved,
}: {
  workflow: string;
  previews: MovePreview[];
  onMoved?: () => void;
}) {
  const { movable, refused, needsInstalling } = sortOutMoves(previews, useSession().me.id);
  const version = previews[0]?.to;
  const [results, setResults] = useState<BulkResult['items']>([]);
  const moving = useChange(
    async () => {
      setResults([]);
      if (needsInstalling)
        await send('PUT', path`/workflows/${workflow}/installation`, { body: { version } });
      const sendSome = (ids: string[]) =>
        call('POST', '/runs/bulk', BulkResult, { body: { action: 'move', ids, version } });
      let haveAllMoved = true;
      // The oldest have waited longest.
      for await (const items of inPortions(movable.map(({ run }) => run).reverse(), sendSome)) {
        setResults((earlier) => [...earlier, ...items]);
        haveAllMoved &&= items.every(({ ok }) => ok);
      }
      if (haveAllMoved) onMoved?.();
    },
    '/runs',
    '/inbox',
    '/workflows',
    '/installations',
  );
  const count = countOfRuns(movable.length);
  const moved = results.filter(({ ok }) => ok).length;
  return (
    <>
      {results.length > 0 && (
        <Notice tone={moved === results.length ? 'good' : 'warn'}>
          <p role="status">
            {t(
              `${moved} of ${countOfRuns(results.length)} moved.`,
              `Umgezogen: ${moved} von ${results.length}.`,
            )}
          </p>
        </Notice>
      )}
      {movable.length > 0 && (
        <>
          <p>
            <strong>
              {t(
                `${count} can move to version ${version}.`,
                `Ein Umzug auf Version ${version} ist für ${count} möglich.`,
              )}
            </strong>{' '}
            {t(
              'A run goes on at the same step, and a failed one is retried. Nothing is written again. An approval is asked anew if its values or rules change.',
              'Ein Lauf geht beim selben Schritt weiter, ein fehlgeschlagener wird wiederholt. Nichts wird erneut geschrieben. Eine Freigabe wird neu eingeholt, wenn sich ihre Werte oder Regeln ändern.',
            )}
          </p>
          {previews.length > 1 && <RunLinks runs={movable} />}
        </>
      )}
      {refused.map(({ why, runs }) => (
        <section key={read(why)} className={styles.refused}>
          <p>
            <strong>
              {t(
                `${countOfRuns(runs.length)} cannot move.`,
                `Für ${countOfRuns(runs.length)} ist kein Umzug möglich.`,
              )}
            </strong>{' '}
            {escapeHidden(read(why))}
          </p>
          <RunLinks runs={runs} />
        </section>
      ))}
      <Failed error={moving.error} />
      {movable.length > 0 && (
        <div>
          <Button look="primary" isBusy={moving.isPending} onClick={() => moving.mutate()}>
            {needsInstalling
              ? t(
                  `Install version ${version} and move ${count}`,
                  `Version ${version} installieren und ${count} umziehen`,
                )
              : t(`Move ${count}`, `${count} umziehen`)}
          </Button>
        </div>
      )}
    </>
  );
}

const runsShown = 50;

function RunLinks({ runs }: { runs: MovePreview[] }) {
  return (
    <p className="row">
      {runs.slice(0, runsShown).map(({ run, number, title }) => (
        <Link key={run} href={path`/runs/${run}`} title={title}>{`#${number}`}</Link>
      ))}
      {runs.length > runsShown && '…'}
    </p>
  );
}

const title = t('Runs on earlier versions', 'Läufe auf früheren Versionen');

/** The offer for all runs of a workflow that are not on its newest version. */
export function RunsLeftBehind({ workflow }: { workflow: string }) {
  const previews = useAll(path`/workflows/${workflow}/moves`, MovePreview);
  return (
    <section className="stack" aria-label={title}>
      {/* The offer stays while the list is empty, to show what has just moved. */}
      <Loaded query={previews}>{(all) => <MoveOffer workflow={workflow} previews={all} />}</Loaded>
    </section>
  );
}

/** Judging a run takes time, so this asks for one only until the person wants to see all. */
export function RunsLeftBehindButton({ workflow }: { workflow: string }) {
  const [isOpen, setOpen] = useState(false);
  const first = usePages(path`/workflows/${workflow}/moves`, MovePreview, { query: { limit: 1 } });
  return (
    <>
      {!!first.data?.length && (
        <div>
          <Button onClick={() => setOpen(true)}>{title}</Button>
        </div>
      )}
      {isOpen && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          <RunsLeftBehind workflow={workflow} />
        </Dialog>
      )}
    </>
  );
}
