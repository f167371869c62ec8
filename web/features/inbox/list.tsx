import { CircleHelp, ShieldCheck, TriangleAlert } from 'lucide-react';
import { Link } from 'wouter';
import { escapeHidden } from '../../../schemas/hidden-text.ts';
import type { InboxItem } from '../../../schemas/runs/waits.ts';
import { path } from '../../api/client.ts';
import { reasons } from '../../content/pending/reasons.ts';
import { formatAgo, formatExactly, formatTime } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';
import { Badge } from '../../ui/notice.tsx';
import { useWorkflowNames } from '../runs/workflow-names.ts';
import styles from './list.module.css';

export const kinds = {
  approval: { title: t('Approval', 'Freigabe'), icon: ShieldCheck, tone: 'info' },
  question: { title: t('Question', 'Frage'), icon: CircleHelp, tone: 'neutral' },
  interruption: { title: t('Interrupted', 'Unterbrochen'), icon: TriangleAlert, tone: 'bad' },
} as const;

const previewCharacters = 200;

function previewOf(item: InboxItem): string {
  if (item.type === 'question') return item.text;
  if (item.type === 'interruption')
    return [reasons[item.reason].title, (item.write ?? item.written)?.tool].join(' ');
  const values = Object.entries(item.input).flatMap(([name, value]) => {
    const plain = [value].flat().filter((part) => typeof part !== 'object');
    return plain.length > 0
      ? `${name}: ${plain.map((part) => (typeof part === 'number' ? formatExactly(part) : part)).join(', ')}`
      : [];
  });
  return [item.tool, ...values].join(' · ');
}

/** Links alone: a list shifts, and shows too little to decide on. */
export function ItemList({ items }: { items: InboxItem[] }) {
  const { nameOf } = useWorkflowNames();
  return (
    <ul className={styles.list}>
      {items.map((item) => {
        const { title, icon: Icon, tone } = kinds[item.type];
        return (
          <li key={item.id}>
            <Link href={path`/inbox/${item.id}`}>
              <span className="row">
                <strong>{`${nameOf(item.workflow)} #${item.number}`}</strong>
                <Badge tone={tone}>
                  <Icon aria-hidden /> {title}
                </Badge>
                {item.expiresAt && (
                  <Badge tone="warn">
                    {t('Expires', 'Läuft ab')}: {formatAgo(item.expiresAt)}
                  </Badge>
                )}
              </span>
              <time className="soft" dateTime={item.since} title={formatTime(item.since)}>
                {formatAgo(item.since)}
              </time>
              <span className={styles.preview}>
                {escapeHidden(previewOf(item).slice(0, previewCharacters).replace(/\s+/g, ' '))}
              </span>
            </Link>
          </li>
        );
      })}
    </ul>
  );
}
