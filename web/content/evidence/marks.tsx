import { FileCheck, TriangleAlert } from 'lucide-react';
import { createContext, useContext, useMemo, type ReactNode } from 'react';
import { isMissing, type Extraction, type JsonPath } from '../../../schemas/runs/evidence.ts';
import { groupByPath } from '../../../schemas/runs/leaves.ts';
import { identityOf } from '../../../schemas/waits/evidence.ts';
import { pathInWords } from '../../../schemas/waits/names.ts';
import { t } from '../../ui/language.ts';
import { Choice } from './choice.ts';
import styles from './evidence.module.css';

/** A sum can go back to hundreds of cells. */
const mostMarks = 5;

const ByPath = createContext<Map<string, Extraction[]> | undefined>(undefined);

/** Gives the texts and numbers of the one value in `children` their marks. */
export function Marked({ extractions, children }: { extractions?: Extraction[]; children: ReactNode }) {
  const byPath = useMemo(() => groupByPath(extractions ?? []), [extractions]);
  return <ByPath value={byPath}>{children}</ByPath>;
}

/** Says whether the text or number at this path stands in a document, and leads there. */
export function Marks({ path }: { path: JsonPath }) {
  const here = useContext(ByPath)?.get(JSON.stringify(path));
  if (!here) return null;
  const shown = [...here.filter(isMissing), ...here.filter((each) => !isMissing(each))].slice(0, mostMarks);
  return (
    <span className={styles.marks}>
      {shown.map((each, index) => (
        <Mark key={index} extraction={each} />
      ))}
      {here.length > shown.length && <span className="soft">+{here.length - shown.length}</span>}
    </span>
  );
}

function whereIs({ place }: Extraction): string {
  if (!place) return t('not in the document', 'nicht im Dokument');
  return place.page === null
    ? t('in the document', 'im Dokument')
    : t(`page ${place.page}`, `Seite ${place.page}`);
}

function Mark({ extraction }: { extraction: Extraction }) {
  const { chosen, choose } = useContext(Choice);
  const isChosen = chosen !== undefined && identityOf(chosen) === identityOf(extraction);
  const Icon = extraction.place ? FileCheck : TriangleAlert;
  const named = `${pathInWords(extraction.name)}: ${whereIs(extraction)}`;
  const content = (
    <>
      <Icon aria-hidden />
      {extraction.derived ? named : whereIs(extraction)}
    </>
  );
  // A question keeps the flag of a value whose file it does not show.
  if (extraction.files.length === 0)
    return (
      <span className={styles.mark} data-missing>
        {content}
      </span>
    );
  return (
    <button
      type="button"
      className={styles.mark}
      data-missing={isMissing(extraction)}
      aria-label={named}
      aria-pressed={isChosen}
      onClick={({ currentTarget }) => {
        choose?.(isChosen ? undefined : extraction);
        // On a phone the document opens over the lower part of the screen.
        requestAnimationFrame(() => currentTarget.scrollIntoView({ block: 'nearest' }));
      }}
    >
      {content}
    </button>
  );
}
