import { Code, History, Play, Redo2, Settings2, Sparkles, Undo2 } from 'lucide-react';
import { useEffect, useState, useSyncExternalStore } from 'react';
import { useSearchParams } from 'wouter';
import type { JsonObject } from '../../../../schemas/json.ts';
import { path } from '../../../api/client.ts';
import { Button, IconButton } from '../../../ui/button.tsx';
import { t } from '../../../ui/language.ts';
import { Page } from '../../../ui/page.tsx';
import { exitAt, stepsOf, textOf, type Exit } from '../../graph/exits.ts';
import { WorkflowGraph } from '../../graph/graph.tsx';
import { useLiveRun } from '../../runs/use-run.ts';
import { Panel, type Selection } from '../forms/panel.tsx';
import { AddStepAt } from '../forms/parts/links.tsx';
import { ChosenRun } from '../forms/templates/past-run.tsx';
import { AddStep } from './add-step.tsx';
import { Describe } from './describe.tsx';
import type { DraftStore } from './draft-store.ts';
import styles from './editor.module.css';
import { duplicateStep, removeStep, restoreVersion } from './edits.ts';
import { Findings } from './findings.tsx';
import { Publish } from './publish.tsx';
import { SaveFailure, SaveStatus } from './saving.tsx';
import { SourceView } from './source-view.tsx';
import { StartTest, TestRun } from './test-run.tsx';
import { fromDefinition, fromSource } from './text.ts';
import { Versions } from './versions.tsx';

/** In a text box the browser's own undo applies, and the code editor has one too. */
function useUndoKeys(store: DraftStore) {
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
      if ((key !== 'z' && key !== 'y') || event.defaultPrevented) return;
      if ((event.target as Element).closest('input:not([type=checkbox]), textarea, dialog')) return;
      event.preventDefault();
      if (key === 'y' || event.shiftKey) store.redo();
      else store.undo();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [store]);
}

export function Editor({ store }: { store: DraftStore }) {
  const state = useSyncExternalStore(store.subscribe, store.read);
  const { text, saved } = state;
  const { definition } = text;
  const [chosen, select] = useState<Selection>(stepsOf(definition).length ? 'workflow' : 'trigger');
  const [wantsSource, setWantsSource] = useState(false);
  const pastRun = useState<string>();
  const [testInput, setTestInput] = useState<JsonObject>({});
  // In the address, so that a reload keeps the test in view.
  const [search, setSearch] = useSearchParams();
  const [dialog, setDialog] = useState<'describe' | 'test' | 'publish' | 'versions' | Exit | undefined>(
    search.has('describe') ? 'describe' : undefined,
  );
  const testId = search.get('test') ?? undefined;
  const test = useLiveRun(testId);
  useUndoKeys(store);
  useEffect(() => {
    const recheck = () => void store.recheck();
    addEventListener('focus', recheck);
    return () => removeEventListener('focus', recheck);
  }, [store]);

  const selected = typeof chosen === 'number' && chosen >= stepsOf(definition).length ? 'workflow' : chosen;
  const isUnreadable = text.flaws.length > 0;
  const showsSource = wantsSource || isUnreadable;
  const findings = { problems: saved.problems, warnings: saved.warnings };
  const close = () => setDialog(undefined);
  const showTest = (id?: string) => setSearch(id ? { test: id } : {}, { replace: true });
  function change(changed: JsonObject, next: Selection) {
    store.change(fromDefinition(text, changed));
    select(next);
  }

  return (
    <Page
      width="full"
      title={textOf(definition.name) || saved.key}
      back={{ to: path`/workflows/${saved.key}`, label: t('Overview', 'Übersicht') }}
      badges={<SaveStatus state={state} />}
      actions={
        <>
          <IconButton
            icon={Undo2}
            label={t('Undo', 'Rückgängig')}
            disabled={!state.past.length}
            onClick={() => store.undo()}
          />
          <IconButton
            icon={Redo2}
            label={t('Redo', 'Wiederholen')}
            disabled={!state.future.length}
            onClick={() => store.redo()}
          />
          <IconButton
            icon={History}
            label={t('Versions', 'Versionen')}
            disabled={isUnreadable}
            onClick={() => setDialog('versions')}
          />
          <IconButton
            icon={Settings2}
            label={t('Settings and sharing', 'Einstellungen und Teilen')}
            disabled={isUnreadable}
            onClick={() => {
              select('workflow');
              setWantsSource(false);
              showTest();
            }}
          />
          <Button icon={Sparkles} disabled={isUnreadable} onClick={() => setDialog('describe')}>
            {t('Describe', 'Beschreiben')}
          </Button>
          <span className={styles.toggle}>
            <Button
              icon={Code}
              aria-pressed={showsSource}
              disabled={isUnreadable}
              onClick={() => setWantsSource(!wantsSource)}
            >
              YAML
            </Button>
          </span>
          <Button icon={Play} disabled={isUnreadable} onClick={() => setDialog('test')}>
            {t('Test', 'Testen')}
          </Button>
          <Button look="primary" disabled={isUnreadable} onClick={() => setDialog('publish')}>
            {t('Publish', 'Veröffentlichen')}
          </Button>
        </>
      }
    >
      <SaveFailure store={store} state={state} />
      <div className={styles.editor} data-source={showsSource}>
        <div className={styles.canvas}>
          <WorkflowGraph
            definition={definition}
            run={test.data}
            selected={selected}
            onSelect={select}
            {...findings}
            {...(!isUnreadable && {
              onAdd: setDialog,
              onCopy: (index: number) => change(...duplicateStep(definition, index)),
              onRemove: (index: number) =>
                change(removeStep(definition, index), index === 0 ? 'trigger' : index - 1),
            })}
          />
          {!showsSource && <Findings definition={definition} {...findings} onSelect={select} />}
        </div>
        <aside className={styles.side} aria-label={t('Details', 'Details')}>
          {showsSource ? (
            <SourceView
              source={text.source}
              {...(isUnreadable ? { problems: text.flaws, warnings: [] } : findings)}
              onChange={(source) => {
                setWantsSource(true);
                store.type(fromSource(saved.key, source, definition));
              }}
            />
          ) : testId && selected === 'workflow' ? (
            <TestRun query={test} onClose={() => showTest()} />
          ) : (
            <ChosenRun value={pastRun}>
              {testId && (
                <Button onClick={() => select('workflow')}>
                  {t('Back to the test run', 'Zurück zum Testlauf')}
                </Button>
              )}
              <AddStepAt value={(at) => setDialog(exitAt(definition, at))}>
                <Panel
                  key={`${state.jumps} ${selected}`}
                  definition={definition}
                  selected={selected}
                  {...findings}
                  onChange={(changed, next) => {
                    if (next === undefined) store.type(fromDefinition(text, changed));
                    else change(changed, next);
                  }}
                />
              </AddStepAt>
            </ChosenRun>
          )}
        </aside>
      </div>
      {typeof dialog === 'object' && (
        <AddStep definition={definition} exit={dialog} onChange={change} onClose={close} />
      )}
      {dialog === 'describe' && (
        <Describe
          workflow={saved.key}
          text={text}
          onApply={(proposed) => {
            store.change(proposed);
            select('workflow');
          }}
          onClose={() => {
            close();
            showTest(testId);
          }}
        />
      )}
      {dialog === 'publish' && <Publish store={store} state={state} onClose={close} />}
      {dialog === 'versions' && (
        <Versions
          workflow={saved.key}
          onRestore={(restored) => change(restoreVersion(definition, restored), 'workflow')}
          onClose={close}
        />
      )}
      {dialog === 'test' && (
        <StartTest
          state={state}
          input={testInput}
          onClose={close}
          onStarted={(id, input) => {
            setTestInput(input);
            setWantsSource(false);
            select('workflow');
            showTest(id);
          }}
        />
      )}
    </Page>
  );
}
