import { useState } from 'react';
import { useLocation } from 'wouter';
import { McpServerView } from '../../../../schemas/definitions/mcp.ts';
import { call, path } from '../../../api/client.ts';
import { requireFree } from '../../../api/free-key.ts';
import { useChange } from '../../../api/queries.ts';
import { FormDialog } from '../../../ui/dialog.tsx';
import { t } from '../../../ui/language.ts';
import { authOf, type AuthDraft } from '../auth-fields.tsx';
import { EndpointFields } from '../endpoint-fields.tsx';

type Draft = Pick<McpServerView, 'key' | 'name' | 'url' | 'hosting'> & { auth: AuthDraft };

export function ServerDialog({ saved, onClose }: { saved?: McpServerView; onClose: () => void }) {
  const [draft, setDraft] = useState<Draft>(
    saved ?? { key: '', url: '', hosting: 'worldwide', auth: { type: 'none' } },
  );
  const [, go] = useLocation();
  const change = (part: Partial<Draft>) => setDraft({ ...draft, ...part });
  const save = useChange(
    async () => {
      const route = path`/mcp-servers/${draft.key}`;
      if (!saved) await requireFree(route, draft.key);
      // Without `tools`, the reviews stay as they are.
      await call('PUT', route, McpServerView, {
        body: { ...draft, name: draft.name || undefined, tools: undefined, auth: authOf(draft.auth) },
      });
      go(path`/tools/mcp/${draft.key}`);
    },
    '/mcp-servers',
    '/tools',
    '/services',
  );
  return (
    <FormDialog
      title={saved?.key ?? t('New MCP server', 'Neuer MCP-Server')}
      action={t('Save', 'Speichern')}
      change={save}
      onClose={onClose}
    >
      <EndpointFields
        withOAuth
        saved={saved && { address: saved.url, auth: saved.auth }}
        value={draft}
        onChange={change}
        address={{
          value: draft.url,
          placeholder: 'https://wiki.example.com/mcp',
          onChange: (url) => change({ url }),
        }}
      />
    </FormDialog>
  );
}
