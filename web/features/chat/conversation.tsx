import { Bot, Pencil, RotateCcw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { AgentSummary } from '../../../schemas/agents/agent.ts';
import type { Conversation, ConversationChange } from '../../../schemas/chat/conversations.ts';
import { path, send } from '../../api/client.ts';
import { useAll, useChange } from '../../api/queries.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { DeleteButton } from '../../ui/delete-button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { TextInput } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';
import { Badge, Notice } from '../../ui/notice.tsx';
import { Page } from '../../ui/page.tsx';
import { Spinner } from '../../ui/spinner.tsx';
import { Failed, Loaded } from '../../ui/states.tsx';
import styles from './chat.module.css';
import { Composer } from './composer.tsx';
import { sendDraft } from './draft.ts';
import { Interrupted } from './interrupted.tsx';
import { untitled } from './list.tsx';
import { autoNote, SettingFields } from './settings.tsx';
import { Thread } from './thread.tsx';
import { useConversation } from './use-conversation.ts';

export function ConversationPage({ id, listButton }: { id: string; listButton: ReactNode }) {
  const query = useConversation(id);
  const agents = useAll('/agents', AgentSummary).data;
  const { title = 'Chat', agent } = query.data ?? {};
  return (
    <Page
      width="full"
      title={title || untitled}
      badges={
        agent && (
          <Badge>
            <Bot aria-hidden /> {agents?.find(({ key }) => key === agent)?.name ?? agent}
          </Badge>
        )
      }
      actions={
        <>
          {query.data && <Actions id={id} title={title || untitled} />}
          {listButton}
        </>
      }
    >
      {query.data ? (
        <Talk conversation={query.data} isLost={query.isLost} />
      ) : (
        <div className={styles.column}>
          <Loaded query={query}>{() => null}</Loaded>
        </div>
      )}
    </Page>
  );
}

function Actions({ id, title }: { id: string; title: string }) {
  const [, navigate] = useLocation();
  const [typed, setTyped] = useState<string>();
  const route = path`/conversations/${id}`;
  const renaming = useChange(() => send('PUT', route, { body: { title: typed } }), '/conversations');
  const rename = t('Rename', 'Umbenennen');
  return (
    <>
      <IconButton icon={Pencil} label={rename} onClick={() => setTyped(title)} />
      <DeleteButton
        route={route}
        name={t('this conversation', 'Diese Unterhaltung')}
        onDeleted={() => navigate('/chat')}
      >
        {t(
          'Its messages and files are deleted. The runs that it started stay.',
          'Die Nachrichten und Dateien darin werden gelöscht. Gestartete Läufe bleiben.',
        )}
      </DeleteButton>
      {typed !== undefined && (
        <FormDialog
          title={rename}
          action={t('Save', 'Speichern')}
          change={renaming}
          onClose={() => setTyped(undefined)}
        >
          <TextInput required label={t('Title', 'Titel')} value={typed} onChange={setTyped} />
        </FormDialog>
      )}
    </>
  );
}

function Talk({ conversation, isLost }: { conversation: Conversation; isLost: boolean }) {
  const { id, status, reply, interruption, messages, cards, model, auto, connections } = conversation;
  const route = path`/conversations/${id}`;
  const changing = useChange((body: ConversationChange) => send('PUT', route, { body }));
  const retrying = useChange(() => send('POST', path`/runs/${reply ?? ''}/retry`));
  const last = messages.at(-1);
  const asked = messages.findLast(({ role }) => role === 'user')?.id;
  // A reply that only waits for its workflow gives way to a new message.
  const awaitsRun = cards.some(
    (card) =>
      card.message === asked && card.type === 'workflow' && ['running', 'waiting'].includes(card.status),
  );
  const isOnCard = cards.some((card) => card.message === asked && card.interruption);
  // The approval of a started workflow has `workflow`, and outlasts the reply.
  const endsApproval = cards.some(
    ({ type, status: state, workflow }) => type === 'approval' && state === 'pending' && !workflow,
  );
  const isAnswering = status === 'running' && !awaitsRun;
  return (
    <>
      <Thread conversation={conversation}>
        {interruption && reply && !isOnCard && <Interrupted run={reply} interruption={interruption} />}
        {status === 'idle' && last?.error && !last.stopped && (
          <div className="row">
            <Button icon={RotateCcw} isBusy={retrying.isPending} onClick={() => retrying.mutate()}>
              {t('Try again', 'Erneut versuchen')}
            </Button>
          </div>
        )}
        <p role="status" className="row soft">
          {isAnswering && (
            <>
              <Spinner /> {t('Answering…', 'Antwort wird geschrieben …')}
            </>
          )}
        </p>
        <Failed error={changing.error ?? (status === 'idle' ? retrying.error : null)} />
        {isLost && (
          <Notice tone="warn">
            {t(
              'The connection is lost. A reply goes on without it.',
              'Die Verbindung ist unterbrochen. Eine Antwort läuft trotzdem weiter.',
            )}
          </Notice>
        )}
      </Thread>
      <Composer
        conversation={id}
        isAnswering={isAnswering}
        endsApproval={endsApproval}
        note={auto && autoNote}
        send={(draft) => sendDraft(id, draft)}
        stop={status === 'idle' ? undefined : () => send('POST', `${route}/stop`)}
      >
        <SettingFields model={model} auto={auto} connections={connections} onChange={changing.mutate} />
      </Composer>
    </>
  );
}
