import { MessageSquare } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { AgentSummary } from '../../../schemas/agents/agent.ts';
import { Conversation } from '../../../schemas/chat/conversations.ts';
import { call, path, send } from '../../api/client.ts';
import { useAll } from '../../api/queries.ts';
import { Select } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';
import { Page } from '../../ui/page.tsx';
import { Empty } from '../../ui/states.tsx';
import styles from './chat.module.css';
import { Composer } from './composer.tsx';
import { sendDraft, type Draft } from './draft.ts';
import { untitled } from './list.tsx';
import { autoNote, SettingFields, type Settings } from './settings.tsx';

export function NewConversation({ agent, listButton }: { agent: string | null; listButton: ReactNode }) {
  const [, navigate] = useLocation();
  const [settings, setSettings] = useState<Settings>({ model: null, auto: false, connections: {} });
  const { data: agents = [], error } = useAll('/agents', AgentSummary);
  const chosen = agents.find(({ key }) => key === agent);
  // A second try goes to the same conversation, where the message may have arrived.
  const begun = useRef<Conversation>(undefined);

  async function begin(draft: Draft) {
    if (begun.current?.agent === agent)
      await send('PUT', path`/conversations/${begun.current.id}`, { body: settings });
    else begun.current = await call('POST', '/conversations', Conversation, { body: { ...settings, agent } });
    const { id } = begun.current;
    await sendDraft(id, draft);
    navigate(path`/chat/${id}`);
  }

  return (
    <Page width="full" title={untitled} actions={listButton}>
      <div className={styles.welcome}>
        <Empty icon={MessageSquare} title={chosen?.name ?? t('How can I help?', 'Wie kann ich helfen?')}>
          {chosen?.description ??
            t(
              'Ask a question, attach a file, or start a workflow with @. Only you see this conversation.',
              'Stellen Sie eine Frage, hängen Sie eine Datei an oder starten Sie mit @ einen Workflow. Nur Sie sehen diese Unterhaltung.',
            )}
        </Empty>
      </div>
      <Composer conversation="new" send={begin} note={settings.auto && autoNote}>
        <Select
          isLabelHidden
          label="Agent"
          problem={error?.message}
          value={agent ?? ''}
          options={[
            ['', t('No agent', 'Kein Agent')],
            ...agents.map(({ key, name }) => [key, name] as const),
            ...(agent && !chosen ? [[agent, agent] as const] : []),
          ]}
          onChange={(key) => navigate(key ? path`/chat?agent=${key}` : '/chat', { replace: true })}
        />
        <SettingFields {...settings} onChange={(change) => setSettings({ ...settings, ...change })} />
      </Composer>
    </Page>
  );
}
