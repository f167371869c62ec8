import { escapeHidden } from '../../../../schemas/hidden-text.ts';
import type { JsonObject } from '../../../../schemas/json.ts';
import {
  touchesWrites,
  type Change,
  type RehearsedRun,
  type ValueChange,
} from '../../../../schemas/rehearsals/rehearsal.ts';
import { path } from '../../../api/client.ts';
import { Value } from '../../../content/value.tsx';
import { read, t } from '../../../ui/language.ts';
import { Badge } from '../../../ui/notice.tsx';
import { nameOfStep } from '../../graph/captions.ts';
import { labelOf, shownValue } from './changed-values.ts';
import styles from './rehearsal.module.css';

const always = (text: string) => ({ added: text, removed: text, changed: text });

const titles: Record<Change['type'], Record<Change['effect'], string>> = {
  write: {
    added: t('New write', 'Neuer Schreibzugriff'),
    removed: t('Write is gone', 'Schreibzugriff entfällt'),
    changed: t('Write differs', 'Schreibzugriff weicht ab'),
  },
  approval: {
    added: t('Would now ask for approval', 'Bräuchte jetzt eine Freigabe'),
    removed: t('Would no longer ask for approval', 'Bräuchte keine Freigabe mehr'),
    changed: t('Approval on other terms', 'Freigabe zu anderen Bedingungen'),
  },
  undo: {
    added: t('Would be undone', 'Würde zurückgenommen'),
    removed: t('Undo is gone', 'Rücknahme entfällt'),
    changed: t('Undo differs', 'Rücknahme weicht ab'),
  },
  child: { ...always(t('New call', 'Neuer Aufruf')), removed: t('Call is gone', 'Aufruf entfällt') },
  path: always(t('Path', 'Weg')),
  question: always(t('Question', 'Frage')),
  wait: always(t('Wait', 'Wartezeit')),
  status: always(t('End', 'Ende')),
  output: always(t('Output', 'Ergebnis')),
  field: always(t('Field', 'Feld')),
};

function titleOf({ type, effect, asks }: Change): string {
  const isUnasked = (type === 'write' || type === 'undo') && effect === 'added' && !asks;
  return titles[type][effect] + (isUnasked ? t(', without approval', ', ohne Freigabe') : '');
}

export function RehearsedRunView({
  item,
  definition,
  isOpen,
}: {
  item: RehearsedRun;
  definition: JsonObject;
  isOpen: boolean;
}) {
  const { run, number, verdict, changes, reason, abridged } = item;
  const writes = changes.filter(touchesWrites);
  return (
    <details className={styles.run} open={isOpen}>
      <summary>
        <strong>{t(`Run ${number}`, `Lauf ${number}`)}</strong> {item.title && `${escapeHidden(item.title)} `}
        <Badge tone={verdict === 'changed' ? 'warn' : 'neutral'}>
          {verdict === 'changed' ? t('Changed', 'Verändert') : t('Incomplete', 'Unvollständig')}
        </Badge>{' '}
        <span className="soft">
          {[...new Set((writes.length ? writes : changes).map(titleOf))].join(' · ')}
        </span>
      </summary>
      {changes.map((change, index) => (
        <ChangeView definition={definition} key={index} change={change} />
      ))}
      {abridged && (
        <p className="soft">{t('More differs than is shown.', 'Es weicht mehr ab, als hier steht.')}</p>
      )}
      {reason && (
        <p className="soft">
          {t('Not followed further.', 'Nicht weiter verfolgt.')} {escapeHidden(read(reason))}
        </p>
      )}
      <p>
        <a href={path`/app/runs/${run}`} target="_blank" rel="noreferrer">
          {t(`Open run ${number} in a new tab`, `Lauf ${number} in neuem Tab öffnen`)}
        </a>
      </p>
    </details>
  );
}

function ChangeView({ change, definition }: { change: Change; definition: JsonObject }) {
  const { name, within, values } = change;
  // A step within a called workflow may have the id of one of ours.
  const step = change.step && (within ? change.step : nameOfStep(change.step, [definition]));
  const cell = (value: ValueChange, side: 'before' | 'after') => {
    const shown = shownValue(change, value, side);
    return shown === undefined ? <span className="soft">–</span> : <Value value={shown} />;
  };
  return (
    <div>
      <p>
        <strong>{titleOf(change)}</strong> {name && <code>{name}</code>}{' '}
        <span className="soft">
          {[within && read(within), step && t(`step ${step}`, `Schritt „${step}“`)]
            .filter(Boolean)
            .join(', ')}
        </span>
      </p>
      {values.length > 0 && (
        <table className={styles.values}>
          <thead>
            <tr>
              <th>
                <span className="unseen">{t('Value', 'Wert')}</span>
              </th>
              <th>{t('In the run', 'Im Lauf')}</th>
              <th>{t('With the draft', 'Mit dem Entwurf')}</th>
            </tr>
          </thead>
          <tbody>
            {values.map((value, index) => (
              <tr key={index}>
                <td className="soft">{escapeHidden(labelOf(change, value))}</td>
                <td>{cell(value, 'before')}</td>
                <td>{cell(value, 'after')}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </div>
  );
}
