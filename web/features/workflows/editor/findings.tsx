import { CircleAlert, TriangleAlert } from 'lucide-react';
import type { JsonObject } from '../../../../schemas/json.ts';
import type { Problem } from '../../../../schemas/problems.ts';
import { t } from '../../../ui/language.ts';
import { Notice } from '../../../ui/notice.tsx';
import { stepsOf, type Place } from '../../graph/exits.ts';
import { describeFinding, placeOf, titleOfPlace } from '../../graph/findings.ts';
import styles from './editor.module.css';

export interface Found {
  problems: Problem[];
  warnings: Problem[];
}

export function FindingList({
  problems,
  warnings,
  whereIs,
  onChoose,
}: Found & { whereIs: (finding: Problem) => string; onChoose: (finding: Problem) => void }) {
  if (problems.length + warnings.length === 0) return null;
  return (
    <ul className={styles.findings} aria-label={t('Problems and warnings', 'Probleme und Warnungen')}>
      {[...problems, ...warnings].map((finding, index) => (
        <li key={index}>
          <button type="button" data-problem={index < problems.length} onClick={() => onChoose(finding)}>
            {index < problems.length ? (
              <CircleAlert role="img" aria-label="Problem" />
            ) : (
              <TriangleAlert role="img" aria-label={t('Warning', 'Warnung')} />
            )}
            <span>
              <strong>{whereIs(finding)}</strong> {describeFinding(finding)}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}

export function Findings({
  definition,
  onSelect,
  ...found
}: Found & { definition: JsonObject; onSelect: (place: Place | 'workflow') => void }) {
  if (stepsOf(definition).length === 0)
    return (
      <p className={styles.first}>
        {t(
          'Add the first step with the + below the trigger.',
          'Fügen Sie den ersten Schritt mit dem + unter dem Auslöser ein.',
        )}
      </p>
    );
  return (
    <FindingList
      {...found}
      whereIs={(finding) => titleOfPlace(finding, definition)}
      onChoose={(finding) => onSelect(placeOf(finding))}
    />
  );
}

/** For a dialog, which hides the list below the graph. */
export function FindingNotices({
  findings,
  definition,
  tone,
}: {
  findings: Problem[];
  definition: JsonObject;
  tone: 'bad' | 'warn';
}) {
  return findings.map((finding, index) => (
    <Notice key={index} tone={tone} title={titleOfPlace(finding, definition)}>
      {describeFinding(finding)}
    </Notice>
  ));
}
