import { Download, Plus, Settings, Table2, Upload } from 'lucide-react';
import { useState } from 'react';
import { Row, TableSettings } from '../../../schemas/records/tables.ts';
import { path, send } from '../../api/client.ts';
import { saveAs } from '../../api/files.ts';
import { useChange, useGet, usePages } from '../../api/queries.ts';
import { Button } from '../../ui/button.tsx';
import { DeleteButton } from '../../ui/delete-button.tsx';
import { locale, t } from '../../ui/language.ts';
import { Badge } from '../../ui/notice.tsx';
import { Page } from '../../ui/page.tsx';
import { SearchInput } from '../../ui/search-input.tsx';
import { Empty, Failed, Loaded, More } from '../../ui/states.tsx';
import { Table, type Column } from '../../ui/table.tsx';
import { columnsOf, shownColumns } from './cells.tsx';
import { ImportDialog } from './import-dialog.tsx';
import { tablesTitle } from './list.tsx';
import { RowDialog } from './row-dialog.tsx';
import { SettingsDialog } from './settings-dialog.tsx';

export function TablePage({ name }: { name: string }) {
  const settings = useGet(path`/records/${name}/settings`, TableSettings);
  const [open, setOpen] = useState<'import' | 'settings' | 'new row' | Row>();
  const download = useChange(async (format: 'csv' | 'xlsx') => {
    const answer = await send('GET', path`/records/${name}/export`, { query: { format, locale } });
    saveAs(`${name}.${format}`, await answer.blob());
  });
  const table = settings.data;
  const hasColumns = !!table?.columns.length;
  const actions = table && (
    <>
      {table.may === 'manage' && (
        <Button icon={Settings} onClick={() => setOpen('settings')}>
          {t('Columns and sharing', 'Spalten und Teilen')}
        </Button>
      )}
      {hasColumns &&
        (['xlsx', 'csv'] as const).map((format) => (
          <Button
            key={format}
            icon={Download}
            isBusy={download.isPending && download.variables === format}
            onClick={() => download.mutate(format)}
          >
            {format === 'xlsx' ? 'Excel' : 'CSV'}
          </Button>
        ))}
      {table.may !== 'read' && (
        <Button icon={Upload} look={hasColumns ? undefined : 'primary'} onClick={() => setOpen('import')}>
          {t('Import', 'Importieren')}
        </Button>
      )}
      {table.may !== 'read' && hasColumns && (
        <Button icon={Plus} look="primary" onClick={() => setOpen('new row')}>
          {t('Add row', 'Neue Zeile')}
        </Button>
      )}
    </>
  );
  const close = () => setOpen(undefined);
  return (
    <Page
      title={name}
      back={{ to: '/tables', label: tablesTitle }}
      badges={table?.may === 'read' && <Badge>{t('Read only', 'Nur lesen')}</Badge>}
      actions={actions}
    >
      <Failed error={download.error} />
      <Loaded query={settings}>{(loaded) => <Rows table={loaded} onEdit={setOpen} />}</Loaded>
      {table && open === 'import' && <ImportDialog table={table} onClose={close} />}
      {table && open === 'settings' && <SettingsDialog table={table} onClose={close} />}
      {table && open === 'new row' && <RowDialog table={table} onClose={close} />}
      {table && typeof open === 'object' && <RowDialog table={table} row={open} onClose={close} />}
    </Page>
  );
}

function Rows({ table, onEdit }: { table: TableSettings; onEdit: (row: Row) => void }) {
  const [words, setWords] = useState('');
  const q = words.trim() || undefined;
  const query = usePages(path`/records/${table.name}`, Row, { query: { q } });
  const empty = q ? (
    <Empty title={t('No row holds these words', 'Keine Zeile enthält diese Wörter')} />
  ) : (
    <Empty icon={Table2} title={t('No rows', 'Keine Zeilen')}>
      {table.may !== 'read' &&
        t(
          'Import an Excel or CSV file, or add rows one by one once the table has columns.',
          'Importieren Sie eine Excel- oder CSV-Datei, oder legen Sie Zeilen einzeln an, sobald die Tabelle Spalten hat.',
        )}
    </Empty>
  );
  const actions: Column<Row> = {
    title: t('Actions', 'Aktionen'),
    kind: 'actions',
    cell: (row) => (
      <>
        <Button look="quiet" onClick={() => onEdit(row)}>
          {t('Edit', 'Bearbeiten')}
        </Button>
        <DeleteButton route={path`/records/${table.name}/${row.id}`} name={t('this row', 'Diese Zeile')}>
          {t(
            'A workflow that looks for it, or for duplicates, will no longer find it.',
            'Ein Workflow, der nach ihr oder nach Dubletten sucht, findet sie dann nicht mehr.',
          )}
        </DeleteButton>
      </>
    ),
  };
  return (
    <>
      {table.columns.length > 0 && (
        <SearchInput
          isLabelHidden
          label={t('Search', 'Suchen')}
          placeholder={t('Search in all columns', 'In allen Spalten suchen')}
          value={words}
          onSearch={setWords}
        />
      )}
      <Loaded query={query} empty={empty}>
        {(rows) => {
          const columns = columnsOf(
            table.columns,
            rows.map(({ values }) => values),
          );
          return (
            <Table
              label={table.name}
              items={rows}
              keyOf={({ id }) => id}
              columns={[...shownColumns(columns, rows), ...(table.may === 'read' ? [] : [actions])]}
            />
          );
        }}
      </Loaded>
      <More query={query} />
    </>
  );
}
