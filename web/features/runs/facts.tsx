import { useEffect, useState } from 'react';
import type { Run } from '../../../schemas/runs/run.ts';
import { useSession } from '../../api/session.ts';
import { StatusBadge } from '../../content/status.tsx';
import { formatDuration } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';
import { Badge } from '../../ui/notice.tsx';
import { awaitedBy } from './awaited.ts';

/** Without an end it counts on. */
export function Duration({ from, to }: { from: string; to?: string | null }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (to) return undefined;
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [to]);
  const seconds = Math.max((to ? Date.parse(to) : now) - Date.parse(from), 0) / 1000;
  return formatDuration(to ? seconds : Math.floor(seconds));
}

const waits = {
  event: t('Awaits an event', 'Wartet auf Ereignis'),
  time: t('Awaits a time', 'Wartet auf Termin'),
};

/** The status of a run or of one visit. It does not say "Running" while nothing is at work. */
export function ProgressBadge({ status, steps }: Pick<Run, 'status' | 'steps'>) {
  const awaited = status === 'running' && awaitedBy(steps);
  return awaited ? <Badge tone="info">{waits[awaited]}</Badge> : <StatusBadge status={status} />;
}

export function VersionBadge({ run: { version } }: { run: Run }) {
  return version === null ? <Badge tone="warn">{t('Draft', 'Entwurf')}</Badge> : <Badge>v{version}</Badge>;
}

/** Tells an undo run, and a run that has been undone, from the other runs of their workflow. */
export function UndoBadge({ run: { undo, undoes } }: { run: Run }) {
  if (undoes) return <Badge>{t(`Undo of #${undoes.number}`, `Rücknahme von #${undoes.number}`)}</Badge>;
  if (undo?.status !== 'completed') return null;
  return (
    <Badge>
      {undo.left.length > 0 ? t('Partly undone', 'Teils zurückgenommen') : t('Undone', 'Zurückgenommen')}
    </Badge>
  );
}

export function YouBadge({ run }: { run: Run }) {
  return run.owner === useSession().me.id && <Badge tone="info">{t('You', 'Sie')}</Badge>;
}
