import { describeImportProblem, describeLeftOut } from '../../../schemas/records/import-texts.ts';
import type { ImportResult } from '../../../schemas/records/import.ts';
import { formatCount } from '../../ui/format.ts';
import { read, t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';
import { Table } from '../../ui/table.tsx';
import { shownColumns } from './cells.tsx';

const mostShown = 6;

export function countsOf(result: ImportResult): string {
  const [added, updated, unchanged] = [result.added, result.updated, result.unchanged].map(formatCount);
  return t(
    `New rows: ${added}. Updated: ${updated}. Already there: ${unchanged}.`,
    `Neue Zeilen: ${added}. Aktualisiert: ${updated}. Schon vorhanden: ${unchanged}.`,
  );
}

export function ImportPreview({ result }: { result: ImportResult }) {
  const { problems, leftOut, columns } = result;
  const rows = result.sample.map((values, index) => ({ values, key: String(index) }));
  return (
    <>
      {problems.length > 0 ? (
        <Notice tone="bad" title={t('It cannot be imported yet', 'So lässt sie sich noch nicht importieren')}>
          <Lines texts={problems.map((problem) => read(describeImportProblem(problem)))} />
        </Notice>
      ) : (
        <Notice title={t('Nothing is stored yet', 'Noch ist nichts gespeichert')}>
          <p>{countsOf(result)}</p>
        </Notice>
      )}
      {leftOut.length > 0 && (
        <Notice tone="warn">
          <Lines texts={leftOut.map((row) => read(describeLeftOut(row)))} />
        </Notice>
      )}
      {rows.length > 0 && problems.length === 0 && (
        <Table
          label={t('The first rows', 'Die ersten Zeilen')}
          items={rows}
          keyOf={({ key }) => key}
          columns={shownColumns(columns, rows)}
        />
      )}
    </>
  );
}

function Lines({ texts }: { texts: string[] }) {
  const lines = texts.map((text) => <p key={text}>{text}</p>);
  return (
    <>
      {lines.slice(0, mostShown)}
      {lines.length > mostShown && (
        <details>
          <summary>{t('More', 'Weitere')}</summary>
          {lines.slice(mostShown)}
        </details>
      )}
    </>
  );
}
