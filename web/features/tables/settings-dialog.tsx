import { Plus, X } from 'lucide-react';
import { useState } from 'react';
import { useLocation } from 'wouter';
import { limits } from '../../../schemas/limits.ts';
import type { Column, Share, TableSettings } from '../../../schemas/records/tables.ts';
import { Member } from '../../../schemas/workspaces/members.ts';
import { path, send } from '../../api/client.ts';
import { useAll, useChange } from '../../api/queries.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { ConfirmButton, FormDialog } from '../../ui/dialog.tsx';
import { Checkbox, Select, TextInput } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';
import { Loaded } from '../../ui/states.tsx';
import { typeOptions } from './cells.tsx';
import styles from './tables.module.css';

type Draft = Column & { isUnique: boolean; isNew?: true };

export function SettingsDialog({ table, onClose }: { table: TableSettings; onClose: () => void }) {
  const [, navigate] = useLocation();
  const [drafts, setDrafts] = useState<Draft[]>(() =>
    table.columns.map((column) => ({ ...column, isUnique: table.unique.includes(column.name) })),
  );
  const [sharedWith, setSharedWith] = useState(table.sharedWith);
  const named = drafts.map((draft) => (draft.isNew ? { ...draft, name: draft.name.trim() } : draft));
  const change = useChange(() => {
    const kept = named.filter(({ name }) => name !== '');
    const columns = kept.map(({ name, type }) => ({ name, type }));
    const unique = kept.filter(({ isUnique }) => isUnique).map(({ name }) => name);
    return send('PUT', path`/records/${table.name}/settings`, { body: { columns, unique, sharedWith } });
  }, '/records');
  const deleting = useChange(
    () => send('DELETE', path`/records/${table.name}`).then(() => navigate('/tables')),
    '/records',
  );
  return (
    <FormDialog
      isWide
      title={t('Columns and sharing', 'Spalten und Teilen')}
      action={t('Save', 'Speichern')}
      change={change}
      onClose={onClose}
    >
      <Columns drafts={drafts} onChange={setDrafts} />
      <Sharing shares={sharedWith} onChange={setSharedWith} />
      <div>
        <ConfirmButton
          look="quiet"
          label={t('Delete table', 'Tabelle löschen')}
          title={t(`Delete ${table.name}?`, `${table.name} löschen?`)}
          change={deleting}
        >
          {t(
            'All its rows are deleted for good. Workflows will find it empty.',
            'Alle ihre Zeilen werden endgültig gelöscht. Workflows finden sie dann leer vor.',
          )}
        </ConfirmButton>
      </div>
    </FormDialog>
  );
}

function Columns({ drafts, onChange }: { drafts: Draft[]; onChange: (drafts: Draft[]) => void }) {
  return (
    <section className="stack">
      <h3>{t('Columns', 'Spalten')}</h3>
      <p className="soft">
        {t(
          'A type says how typed and imported values are read. Nobody can type in a second row with the same values in the unique columns.',
          'Der Typ bestimmt, wie getippte und importierte Werte gelesen werden. Niemand kann eine zweite Zeile mit denselben Werten in den eindeutigen Spalten eintippen.',
        )}
      </p>
      {drafts.map((draft, index) => {
        const set = (part: Partial<Draft>) => onChange(drafts.with(index, { ...draft, ...part }));
        const place = t(`column ${index + 1}`, `Spalte ${index + 1}`);
        return (
          <div key={index} className={styles.column}>
            <TextInput
              isLabelHidden
              label={t(`Name of ${place}`, `Name von ${place}`)}
              // Workflows and stored rows know a column by its name.
              readOnly={!draft.isNew}
              maxLength={limits.columnNameCharacters}
              value={draft.name}
              onChange={(name) => set({ name })}
            />
            <Select
              isLabelHidden
              label={t(`Type of ${place}`, `Typ von ${place}`)}
              options={typeOptions}
              value={draft.type}
              onChange={(type) => set({ type })}
            />
            <Checkbox
              label={t('Unique', 'Eindeutig')}
              value={draft.isUnique}
              onChange={(isUnique) => set({ isUnique })}
            />
            <IconButton
              icon={X}
              label={t(
                `Remove ${place}, if no row has a value in it`,
                `${place} entfernen, falls sie überall leer ist`,
              )}
              onClick={() => onChange(drafts.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      <div>
        <Button
          icon={Plus}
          onClick={() => onChange([...drafts, { name: '', type: 'text', isUnique: false, isNew: true }])}
        >
          {t('Add column', 'Neue Spalte')}
        </Button>
      </div>
    </section>
  );
}

const rights = [
  ['', t('No access', 'Kein Zugriff')],
  ['read', t('May read', 'Darf lesen')],
  ['edit', t('May read and edit', 'Darf lesen und ändern')],
] as const;

function Sharing({ shares, onChange }: { shares: Share[]; onChange: (shares: Share[]) => void }) {
  return (
    <section className="stack">
      <h3>{t('Sharing', 'Teilen')}</h3>
      <p className="soft">
        {t(
          'Admins see every table. Members of the role user see it only if you share it.',
          'Admins sehen jede Tabelle. Mitglieder mit der Rolle „Nutzer“ sehen sie nur, wenn sie mit ihnen geteilt ist.',
        )}
      </p>
      <Loaded query={useAll('/members', Member)}>
        {(members) => (
          <div className={styles.choices}>
            {members
              .filter(({ role }) => role === 'user')
              .map(({ id, name, email }) => (
                <Select
                  key={id}
                  label={email ? `${name} (${email})` : name}
                  options={rights}
                  value={shares.find(({ member }) => member === id)?.may ?? ''}
                  onChange={(may) =>
                    onChange([
                      ...shares.filter(({ member }) => member !== id),
                      ...(may ? [{ member: id, may }] : []),
                    ])
                  }
                />
              ))}
          </div>
        )}
      </Loaded>
    </section>
  );
}
