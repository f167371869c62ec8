import { useState } from 'react';
import { useLocation } from 'wouter';
import { listOf, textOf } from '../../../compiler/outline/loose.ts';
import { keyFrom } from '../../../compiler/skill-file.ts';
import { AgentSummary, AgentView } from '../../../schemas/agents/agent.ts';
import { WorkflowSummary } from '../../../schemas/definitions/publishing.ts';
import type { Json, JsonObject } from '../../../schemas/json.ts';
import { DocumentSummary } from '../../../schemas/knowledge/documents.ts';
import { SkillSummary } from '../../../schemas/knowledge/skills.ts';
import { limits } from '../../../schemas/limits.ts';
import { path } from '../../api/client.ts';
import { useSaved } from '../../api/saved.ts';
import { DeleteButton } from '../../ui/delete-button.tsx';
import { Checkbox, TextArea, TextInput } from '../../ui/fields.tsx';
import { read, t } from '../../ui/language.ts';
import { useLeaveGuard } from '../../ui/leave-guard.ts';
import { Notice } from '../../ui/notice.tsx';
import { Page } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { ModelSelect } from '../chat/settings.tsx';
import { KeyInput, SavingForm, useSaving } from '../knowledge/editing.tsx';
import { ToolList } from '../workflows/forms/tools.tsx';
import { KeyList } from './key-list.tsx';

const list = { to: '/agents', label: t('Agents', 'Agenten') };

export function NewAgent() {
  return (
    <Page width="narrow" title={t('New agent', 'Neuer Agent')} back={list}>
      <Editor />
    </Page>
  );
}

export function AgentPage({ agent }: { agent: string }) {
  const [, go] = useLocation();
  const route = path`/agents/${agent}`;
  const query = useSaved(route, AgentView);
  const remove = query.data?.mayEdit && (
    <DeleteButton route={route} name={query.data.name} onDeleted={() => go(list.to)}>
      {t(
        'Its conversations stay, and take no further message. Texts that were added to it in a chat are deleted.',
        'Seine Unterhaltungen bleiben, nehmen aber keine Nachricht mehr an. Texte, die ihm im Chat hinzugefügt wurden, werden gelöscht.',
      )}
    </DeleteButton>
  );
  return (
    <Page width="narrow" title={query.data?.name ?? agent} back={list} actions={remove}>
      <Loaded query={query}>
        {(saved) =>
          saved.mayEdit ? (
            <Editor saved={saved} />
          ) : (
            <Notice>
              {t(
                'Only its author or an admin can change an agent.',
                'Einen Agenten kann nur ändern, wer ihn angelegt hat, oder ein Admin.',
              )}
            </Notice>
          )
        }
      </Loaded>
    </Page>
  );
}

function Editor({ saved }: { saved?: AgentView }) {
  const [draft, setDraft] = useState((saved?.definition ?? {}) as JsonObject);
  const [typedKey, setKey] = useState(saved?.key);
  const key = typedKey ?? keyFrom(textOf(draft.name) ?? '');
  useLeaveGuard([draft, typedKey]);
  const saving = useSaving({
    collection: '/agents',
    key,
    saved,
    back: list.to,
    body: () => Object.fromEntries(Object.entries(draft).filter(([, value]) => value !== '')),
  });
  const set = (name: string) => (value: Json) => setDraft((now) => ({ ...now, [name]: value }));
  const text = (name: string) => ({
    value: textOf(draft[name]) ?? '',
    onChange: set(name),
    problem: saving.problemAt(name),
  });
  const keys = (name: string) => ({
    keys: listOf(draft[name]).flatMap((item) => textOf(item) ?? []),
    working: listOf(saved?.definition?.[name] as Json | undefined)
      .filter((_item, index) => !saved?.warnings.some(({ path: at }) => at === `${name}[${index}]`))
      .flatMap((item) => textOf(item) ?? []),
    onChange: set(name),
  });
  return (
    <SavingForm saving={saving}>
      {!!saved?.warnings.length && (
        <Notice tone="warn">
          {saved.warnings.map(({ path: at, message }) => (
            <p key={at + read(message)}>
              <code>{at}</code> {read(message)}
            </p>
          ))}
        </Notice>
      )}
      <div className="panel stack">
        <TextInput required={!saved} label="Name" {...text('name')} />
        <KeyInput value={key} onChange={setKey} readOnly={!!saved} problem={saving.problemAt('key')} />
        <TextArea
          label={t('Description', 'Beschreibung')}
          hint={t(
            'For people, and for an agent that can ask this one.',
            'Für Menschen und für Agenten, die diesen fragen können.',
          )}
          {...text('description')}
        />
        <TextArea
          required
          label={t('Instruction', 'Anweisung')}
          hint={t(
            'A change counts from the next message on, in every conversation.',
            'Eine Änderung gilt ab der nächsten Nachricht, in jeder Unterhaltung.',
          )}
          {...text('instruction')}
        />
        <Checkbox
          role="switch"
          label={t('In the catalog', 'Im Katalog')}
          hint={t(
            'Every member can use it, and gets answers from all that is attached, private or not.',
            'Alle Mitglieder können ihn nutzen und erhalten Antworten aus allem, was angehängt ist, auch aus Privatem.',
          )}
          value={draft.access === 'workspace'}
          onChange={(isOn) => set('access')(isOn ? 'workspace' : 'private')}
        />
      </div>
      <section className="panel stack">
        <h2>{t('Tools', 'Werkzeuge')}</h2>
        <ToolList forAgent uses={listOf(draft.tools)} onChange={set('tools')} problems={saving.problems} />
      </section>
      <section className="panel stack">
        <h2>{t('Knowledge', 'Wissen')}</h2>
        <KeyList
          label={t('Documents', 'Dokumente')}
          route="/documents"
          item={DocumentSummary}
          {...keys('documents')}
        />
        <KeyList label="Skills" route="/skills" item={SkillSummary} {...keys('skills')} />
        <Checkbox
          role="switch"
          label={t('Global knowledge', 'Globales Wissen')}
          value={draft.globalKnowledge === true}
          onChange={set('globalKnowledge')}
        />
      </section>
      <section className="panel stack">
        <h2>{t('Handing over', 'Übergeben')}</h2>
        <KeyList
          label="Workflows"
          hint={t(
            'It proposes one as a card, which the person confirms.',
            'Er schlägt einen als Karte vor, die die Person bestätigt.',
          )}
          route="/workflows"
          item={WorkflowSummary}
          {...keys('workflows')}
        />
        <KeyList
          label={t('Subagents', 'Subagenten')}
          hint={t('Agents that it can ask. They only read.', 'Agenten, die er fragen kann. Diese lesen nur.')}
          route="/agents"
          item={AgentSummary}
          except={key}
          {...keys('subagents')}
        />
      </section>
      <section className="panel stack">
        <h2>{t('Model and limits', 'Modell und Grenzen')}</h2>
        <ModelSelect value={textOf(draft.model) ?? ''} onChange={set('model')} />
        <TextInput
          type="number"
          min={1}
          max={limits.turnsPerReply}
          label={t('Most model calls for one reply', 'Höchstzahl der Modellaufrufe je Antwort')}
          placeholder="20"
          problem={saving.problemAt('maxTurns')}
          value={typeof draft.maxTurns === 'number' ? String(draft.maxTurns) : ''}
          onChange={(typed) => set('maxTurns')(typed && Number(typed))}
        />
      </section>
    </SavingForm>
  );
}
