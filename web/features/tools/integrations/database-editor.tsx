import { Plus } from 'lucide-react';
import { useState } from 'react';
import { dialectOf } from '../../../../schemas/definitions/database.ts';
import { SqlIntegrationView } from '../../../../schemas/definitions/integration.ts';
import { call, path } from '../../../api/client.ts';
import { useChange } from '../../../api/queries.ts';
import { useRevision } from '../../../api/saved.ts';
import { useSession } from '../../../api/session.ts';
import { SaveFailed } from '../../../content/save-failed.tsx';
import { Button } from '../../../ui/button.tsx';
import { TextArea, TextInput } from '../../../ui/fields.tsx';
import { t } from '../../../ui/language.ts';
import { useLeaveGuard } from '../../../ui/leave-guard.ts';
import { NameFields } from '../endpoint-fields.tsx';
import { HostingSelect } from '../hosting-select.tsx';
import { StatementDialog } from './statement-dialog.tsx';
import { ToolTable } from './tool-table.tsx';

type Draft = Omit<SqlIntegrationView, 'database'>;

const blank: Draft = { key: '', hosting: 'worldwide', tools: {} };

export function DatabaseEditor({
  saved,
  onSaved,
}: {
  saved?: SqlIntegrationView & { revision: string };
  onSaved: () => void;
}) {
  const { isAdmin } = useSession();
  const [draft, setDraft] = useState<Draft>(saved ?? blank);
  const [url, setUrl] = useState('');
  const [certificate, setCertificate] = useState(saved?.database.certificate ?? '');
  const [open, setOpen] = useState<{ tool?: string }>();
  const change = (part: Partial<Draft>) => setDraft({ ...draft, ...part });
  const without = (name?: string) =>
    Object.fromEntries(Object.entries(draft.tools).filter(([other]) => other !== name));
  const revision = useRevision(saved);
  const noteSaved = useLeaveGuard([draft, url, certificate]);
  const save = useChange(
    async (query: { revision?: string }) => {
      const route = path`/integrations/${draft.key}`;
      const database = { url, certificate: certificate.trim() || undefined };
      await call('PUT', route, SqlIntegrationView, {
        query,
        body: { ...draft, name: draft.name || undefined, database },
      });
      noteSaved();
      onSaved();
    },
    '/integrations',
    '/tools',
  );
  const address = saved?.database.address;
  const urlHint = address
    ? t(
        `Empty keeps the saved one, for ${address}.`,
        `Leer lassen, um die gespeicherte URL für ${address} zu behalten.`,
      )
    : t(
        'postgres://user:password@host/database, or mysql://… It is never shown again.',
        'postgres://benutzer:passwort@host/datenbank oder mysql://… Sie wird nie wieder angezeigt.',
      );

  return (
    <>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate({ revision });
        }}
      >
        <fieldset className="panel stack" disabled={!isAdmin}>
          <NameFields value={draft} isSaved={!!saved} onChange={change} />
          <TextInput
            required={!saved}
            type="password"
            autoComplete="new-password"
            label={t('Database URL', 'Datenbank-URL')}
            hint={urlHint}
            value={url}
            onChange={setUrl}
          />
          <TextArea
            isCode
            rows={2}
            label={t('Certificate (optional)', 'Zertifikat (optional)')}
            hint={t(
              'As PEM, if no public authority has signed the server’s.',
              'Als PEM, wenn das des Servers nicht von einer öffentlichen Stelle signiert ist.',
            )}
            value={certificate}
            onChange={setCertificate}
          />
          <HostingSelect value={draft.hosting} onChange={(hosting) => change({ hosting })} />
        </fieldset>
        <div className="row apart">
          <h2>{t('Tools', 'Werkzeuge')}</h2>
          {isAdmin && (
            <Button icon={Plus} onClick={() => setOpen({})}>
              {t('Add a statement', 'SQL-Anweisung hinzufügen')}
            </Button>
          )}
        </div>
        <ToolTable
          tools={draft.tools}
          onEdit={isAdmin ? (tool) => setOpen({ tool }) : undefined}
          onRemove={(name) => change({ tools: without(name) })}
        />
        <SaveFailed error={save.error} onOverwrite={() => save.mutate({})} />
        {isAdmin && (
          <div className="row">
            <Button type="submit" look="primary" isBusy={save.isPending}>
              {t('Save', 'Speichern')}
            </Button>
          </div>
        )}
      </form>
      {open && (
        <StatementDialog
          dialect={dialectOf(url) ?? dialectOf(address ?? '') ?? 'postgres'}
          tools={draft.tools}
          name={open.tool}
          onClose={() => setOpen(undefined)}
          onSave={(name, tool) => change({ tools: { ...without(open.tool), [name]: tool } })}
        />
      )}
    </>
  );
}
