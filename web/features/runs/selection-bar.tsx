import { BulkAction, statusesFor } from '../../../schemas/runs/bulk.ts';
import type { Run } from '../../../schemas/runs/run.ts';
import { Button } from '../../ui/button.tsx';
import { t } from '../../ui/language.ts';
import { actions, countOfRuns } from './bulk-actions.ts';
import styles from './list.module.css';

interface SelectionBarProps {
  selected: Run[];
  /** All that match are meant, also those on other pages. */
  isAll: boolean;
  /** Missing if this page has all that match. */
  onTakeAll?: () => void;
  onAct: (action: BulkAction) => void;
}

function fits(action: BulkAction, { status, interruption }: Run): boolean {
  return action === 'lookup' ? interruption?.write !== undefined : statusesFor[action].includes(status);
}

export function SelectionBar({ selected, isAll, onTakeAll, onAct }: SelectionBarProps) {
  const offered = BulkAction.options.filter((action) => isAll || selected.some((run) => fits(action, run)));
  const count = countOfRuns(selected.length);
  return (
    <div className={styles.selection} role="toolbar" aria-label={t('Selected runs', 'Ausgewählte Läufe')}>
      <strong role="status">
        {isAll ? t('All that match', 'Alle passenden') : t(`${count} selected`, `${count} ausgewählt`)}
      </strong>
      {!isAll && onTakeAll && (
        <Button look="quiet" onClick={onTakeAll}>
          {t('Take all that match', 'Alle passenden auswählen')}
        </Button>
      )}
      <div className="row">
        {offered.map((action) => (
          <Button key={action} look={actions[action].isDangerous && 'danger'} onClick={() => onAct(action)}>
            {actions[action].label}
          </Button>
        ))}
        {offered.length === 0 && (
          <span className="soft">{t('They have ended.', 'Diese Läufe sind beendet.')}</span>
        )}
      </div>
    </div>
  );
}
