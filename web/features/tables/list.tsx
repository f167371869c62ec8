import { Plus, Table2 } from 'lucide-react';
import { useState } from 'react';
import { useLocation } from 'wouter';
import { Key } from '../../../schemas/definitions/names.ts';
import { Table as TableSummary } from '../../../schemas/records/tables.ts';
import { path, send } from '../../api/client.ts';
import { useAll, useChange } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { TextInput } from '../../ui/fields.tsx';
import { formatCount } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';
import { Page } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';

export const tablesTitle = t('Tables', 'Tabellen');

export function Tables() {
  const { isBuilder } = useSession();
  const [isMaking, setMaking] = useState(false);
  const empty = (
    <Empty icon={Table2} title={t('No tables yet', 'Noch keine Tabellen')}>
      {isBuilder
        ? t(
            'Keep suppliers, cost centres or open items here. Workflows read and fill them with the tool records.',
            'Pflegen Sie hier Lieferanten, Kostenstellen oder offene Posten. Workflows lesen und füllen sie mit dem Werkzeug „records“.',
          )
        : t(
            'A table appears here when an admin shares it with you.',
            'Eine Tabelle erscheint hier, sobald ein Admin sie mit Ihnen teilt.',
          )}
    </Empty>
  );
  const make = (
    <Button look="primary" icon={Plus} onClick={() => setMaking(true)}>
      {t('New table', 'Neue Tabelle')}
    </Button>
  );
  return (
    <Page title={tablesTitle} actions={isBuilder && make}>
      <Loaded query={useAll('/records', TableSummary)} empty={empty}>
        {(tables) => (
          <Table
            label={tablesTitle}
            items={tables}
            keyOf={({ name }) => name}
            linkOf={({ name }) => path`/tables/${name}`}
            columns={[
              { title: t('Table', 'Tabelle'), cell: ({ name }) => name },
              { title: t('Rows', 'Zeilen'), kind: 'number', cell: ({ rows }) => formatCount(rows) },
            ]}
          />
        )}
      </Loaded>
      {isMaking && <NewTable onClose={() => setMaking(false)} />}
    </Page>
  );
}

function NewTable({ onClose }: { onClose: () => void }) {
  const [typed, setTyped] = useState('');
  const [, navigate] = useLocation();
  const name = typed.trim();
  const change = useChange(async () => {
    await send('PUT', path`/records/${name}/settings`, { body: {} });
    navigate(path`/tables/${name}`);
  }, '/records');
  const isValid = Key.safeParse(name).success;
  const rule = t(
    'Workflows find it by this name. Use a to z, digits, "-" and "_".',
    'Unter diesem Namen finden Workflows sie. Erlaubt sind a bis z, Ziffern, „-“ und „_“.',
  );
  return (
    <FormDialog
      title={t('New table', 'Neue Tabelle')}
      action={t('Create', 'Anlegen')}
      change={change}
      isIncomplete={!isValid}
      onClose={onClose}
    >
      <TextInput
        label={t('Name', 'Name')}
        value={typed}
        onChange={setTyped}
        hint={rule}
        problem={name && !isValid ? rule : undefined}
      />
    </FormDialog>
  );
}
