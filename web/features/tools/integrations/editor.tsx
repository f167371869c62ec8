import { FileUp, Plus } from 'lucide-react';
import { useState } from 'react';
import { useLocation, useSearchParams } from 'wouter';
import { HttpIntegrationView, IntegrationToEdit } from '../../../../schemas/definitions/integration.ts';
import { call, path } from '../../../api/client.ts';
import { useChange } from '../../../api/queries.ts';
import { useRevision, useSaved } from '../../../api/saved.ts';
import { useSession } from '../../../api/session.ts';
import { ServiceCallers } from '../../../content/callers.tsx';
import { SaveFailed } from '../../../content/save-failed.tsx';
import { Button } from '../../../ui/button.tsx';
import { DeleteButton } from '../../../ui/delete-button.tsx';
import { t } from '../../../ui/language.ts';
import { useLeaveGuard } from '../../../ui/leave-guard.ts';
import { Page } from '../../../ui/page.tsx';
import { Loaded } from '../../../ui/states.tsx';
import { authOf, type AuthDraft } from '../auth-fields.tsx';
import { EndpointFields } from '../endpoint-fields.tsx';
import { DatabaseEditor } from './database-editor.tsx';
import { FormerAddresses, useLeaving } from './former-addresses.tsx';
import { ImportDialog } from './import-dialog.tsx';
import { ToolDialog } from './tool-dialog.tsx';
import { ToolTable } from './tool-table.tsx';

type Draft = Omit<HttpIntegrationView, 'auth'> & { auth: AuthDraft };

const list = { to: '/tools/integrations', label: t('Integrations', 'Integrationen') };
const blank: Draft = { key: '', baseUrl: '', auth: { type: 'none' }, hosting: 'worldwide', tools: {} };

export function IntegrationPage({ saved }: { saved?: string }) {
  const query = useSaved(path`/integrations/${saved ?? ''}`, IntegrationToEdit, {
    enabled: saved !== undefined,
  });
  const [, go] = useLocation();
  const leave = useLeaving(saved, () => go(list.to));
  const isNewDatabase = useSearchParams()[0].get('kind') === 'database';
  const newTitle = isNewDatabase
    ? t('New database', 'Neue Datenbank')
    : t('New integration', 'Neue Integration');
  const remove = useSession().isAdmin && saved !== undefined && (
    <DeleteButton
      route={path`/integrations/${saved}`}
      name={query.data?.name ?? saved}
      warning={<ServiceCallers service={saved} />}
      onDeleted={() => go(list.to)}
    >
      {t(
        'Runs that use its tools will stop before their next call.',
        'Läufe, die ihre Werkzeuge nutzen, halten vor dem nächsten Aufruf an.',
      )}
    </DeleteButton>
  );
  return (
    <Page width="narrow" title={query.data?.name ?? saved ?? newTitle} back={list} actions={remove}>
      {saved !== undefined && <FormerAddresses integration={saved} />}
      {saved === undefined ? (
        isNewDatabase ? (
          <DatabaseEditor onSaved={() => go(list.to)} />
        ) : (
          <Editor onSaved={() => go(list.to)} />
        )
      ) : (
        <Loaded query={query}>
          {(integration) =>
            'database' in integration ? (
              <DatabaseEditor saved={integration} onSaved={() => void leave()} />
            ) : (
              <Editor saved={integration} onSaved={() => void leave()} />
            )
          }
        </Loaded>
      )}
    </Page>
  );
}

function Editor({
  saved,
  onSaved,
}: {
  saved?: HttpIntegrationView & { revision: string };
  onSaved: () => void;
}) {
  const { isAdmin } = useSession();
  const [draft, setDraft] = useState<Draft>(saved ?? blank);
  const [open, setOpen] = useState<'import' | { tool?: string }>();
  const change = (part: Partial<Draft>) => setDraft({ ...draft, ...part });
  const without = (name?: string) =>
    Object.fromEntries(Object.entries(draft.tools).filter(([other]) => other !== name));
  const revision = useRevision(saved);
  const noteSaved = useLeaveGuard(draft);
  const save = useChange(
    async (query: { revision?: string }) => {
      const route = path`/integrations/${draft.key}`;
      await call('PUT', route, HttpIntegrationView, {
        query,
        body: { ...draft, name: draft.name || undefined, auth: authOf(draft.auth) },
      });
      noteSaved();
      onSaved();
    },
    '/integrations',
    '/tools',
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
          <EndpointFields
            saved={saved && { address: saved.baseUrl, auth: saved.auth }}
            value={draft}
            onChange={change}
            address={{
              value: draft.baseUrl,
              placeholder: 'https://erp.example.com/api',
              onChange: (baseUrl) => change({ baseUrl }),
            }}
          />
        </fieldset>
        <div className="row apart">
          <h2>{t('Tools', 'Werkzeuge')}</h2>
          {isAdmin && (
            <div className="row">
              <Button icon={FileUp} onClick={() => setOpen('import')}>
                {t('Import OpenAPI', 'OpenAPI importieren')}
              </Button>
              <Button icon={Plus} onClick={() => setOpen({})}>
                {t('Add a tool', 'Werkzeug hinzufügen')}
              </Button>
            </div>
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
      {open === 'import' && (
        <ImportDialog
          baseUrl={draft.baseUrl}
          onClose={() => setOpen(undefined)}
          onImport={(found) =>
            change({
              name: draft.name || found.name,
              baseUrl: found.baseUrl,
              auth: draft.auth.type === 'none' ? found.auth : draft.auth,
              // A tool that is there may have been adjusted by hand.
              tools: { ...found.tools, ...draft.tools },
            })
          }
        />
      )}
      {typeof open === 'object' && (
        <ToolDialog
          tools={draft.tools}
          name={open.tool}
          onClose={() => setOpen(undefined)}
          onSave={(name, tool) => change({ tools: { ...without(open.tool), [name]: tool } })}
        />
      )}
    </>
  );
}
