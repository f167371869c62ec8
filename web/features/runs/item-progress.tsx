import type { EndStatus, ItemCounts } from '../../../schemas/runs/run.ts';
import { statuses } from '../../content/status.tsx';
import { formatCount } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';
import { Badge } from '../../ui/notice.tsx';

/** How far a `call` with `each` has come, and then how its items ended. */
export function ItemProgress({ items }: { items: ItemCounts }) {
  if (!items.ended || items.total === 0) {
    const [started, total] = [items.started, items.total].map(formatCount);
    return (
      <p className="soft">
        {t(`${started} of ${total} items started`, `${started} von ${total} Einträgen gestartet`)}
      </p>
    );
  }
  const counts = Object.entries(items.ended) as [EndStatus, number][];
  return (
    <p className="row">
      <span className="soft">{t('Items', 'Einträge')}</span>
      {counts
        .filter(([, count]) => count > 0)
        .map(([status, count]) => (
          <Badge key={status} tone={statuses[status][1]}>
            {statuses[status][0]}: {formatCount(count)}
          </Badge>
        ))}
    </p>
  );
}
