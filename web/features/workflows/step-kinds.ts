import {
  Bot,
  Clock,
  Code,
  Flag,
  GitFork,
  MessageCircleQuestion,
  Network,
  Split,
  Variable,
  Workflow,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import type { ComponentType } from 'react';
import { listOf, objectOf, textOf } from '../../../compiler/outline/loose.ts';
import type { Step } from '../../../schemas/definitions/steps.ts';
import type { ToolContract } from '../../../schemas/definitions/tools.ts';
import { isJsonObject, own, type Json, type JsonObject } from '../../../schemas/json.ts';
import { toolTitle } from '../../../schemas/waits/tool-titles.ts';
import { language, t } from '../../ui/language.ts';
import { describeTest } from './describe-test.ts';
import { freeName, type Spot } from './forms/parts/spot.ts';

/** A key of a step that can name the step at which the run goes on. */
export interface StepExit {
  /** The path of that key within the step. */
  path: Spot['path'];
  /**
   * A run takes `next` or `otherwise` unless a `rule` applies, or a `side` exit: a rejection, a failure or a timeout.
   * Before the `next` of a parallel step, it takes each `branch`.
   */
  type: 'next' | 'otherwise' | 'rule' | 'branch' | 'side';
  label: string;
}

/** What the app knows of one kind of step. The step that these functions get is a draft, and may have any shape. */
interface StepKind {
  title: string;
  description: string;
  icon: LucideIcon;
  /** What a new step has besides its id and kind. */
  initial: JsonObject;
  /** The run page draws steps too, and should not have to load their forms. */
  loadForm: () => Promise<ComponentType<{ step: Spot; workflow: Spot }>>;
  /** What its card shows beside the title of the kind. */
  summary?: (step: JsonObject, tools: readonly ToolContract[]) => string | undefined;
  exits: (step: JsonObject) => StepExit[];
}

const next: StepExit = { path: ['next'], type: 'next', label: '' };
const otherwise: StepExit = { path: ['otherwise'], type: 'otherwise', label: t('otherwise', 'sonst') };
const onReject: StepExit = {
  path: ['approval', 'onReject'],
  type: 'side',
  label: t('if rejected', 'bei Ablehnung'),
};

const onFailure: StepExit = {
  path: ['onFailure', 'next'],
  type: 'side',
  label: t('if it fails', 'bei Fehler'),
};

const onFailedBranch: StepExit = {
  ...onFailure,
  label: t('if a branch failed', 'bei Fehler in einem Zweig'),
};

const onNoAnswer: StepExit = { path: ['onTimeout'], type: 'side', label: t('no answer', 'keine Antwort') };
const onTimeout: StepExit = { path: ['onTimeout'], type: 'side', label: t('on timeout', 'nach Fristablauf') };

function exitOfRule(rule: Json, index: number): StepExit {
  const label = describeTest(objectOf(rule)) || t(`Rule ${index + 1}`, `Regel ${index + 1}`);
  return { path: ['rules', index, 'next'], type: 'rule', label };
}

function exitOfBranch(_first: Json, index: number): StepExit {
  return { path: ['branches', index], type: 'branch', label: t(`Branch ${index + 1}`, `Zweig ${index + 1}`) };
}

/** In the order in which the builder offers them. */
export const stepKinds: Record<Step['kind'], StepKind> = {
  agent: {
    title: t('Agent', 'Agent'),
    description: t(
      'A model reads, uses tools and fills fields.',
      'Ein Modell liest, nutzt Werkzeuge und füllt Felder.',
    ),
    icon: Bot,
    initial: {},
    loadForm: async () => (await import('./forms/steps/agent.tsx')).AgentForm,
    exits: () => [next],
  },
  action: {
    title: t('Action', 'Aktion'),
    description: t('Calls one tool with values that you give.', 'Ruft ein Werkzeug mit Ihren Werten auf.'),
    icon: Wrench,
    initial: {},
    loadForm: async () => (await import('./forms/steps/action.tsx')).ActionForm,
    summary(step, tools) {
      const name = textOf(step.tool);
      return name && toolTitle(name, { language }, tools.find((tool) => tool.name === name)?.titles);
    },
    exits: ({ approval }) => (objectOf(approval).onReject === undefined ? [next] : [next, onReject]),
  },
  condition: {
    title: t('Condition', 'Bedingung'),
    description: t('Chooses the way on by rules.', 'Wählt den weiteren Weg nach Regeln.'),
    icon: Split,
    initial: { rules: [{ op: 'eq' }] },
    loadForm: async () => (await import('./forms/steps/condition.tsx')).ConditionForm,
    exits: ({ rules }) => [...listOf(rules).map(exitOfRule), otherwise],
  },
  parallel: {
    title: t('In parallel', 'Parallel'),
    description: t(
      'Does several branches at the same time, and waits for all.',
      'Führt mehrere Zweige gleichzeitig aus und wartet auf alle.',
    ),
    icon: GitFork,
    initial: { branches: ['', ''] },
    loadForm: async () => (await import('./forms/steps/parallel.tsx')).ParallelForm,
    summary({ branches }) {
      const { length } = listOf(branches);
      return length === 1 ? t('1 branch', '1 Zweig') : t(`${length} branches`, `${length} Zweige`);
    },
    exits: ({ branches }) => [...listOf(branches).map(exitOfBranch), next],
  },
  set: {
    title: t('Set fields', 'Felder setzen'),
    description: t('Computes fields from others.', 'Berechnet Felder aus anderen.'),
    icon: Variable,
    initial: { fills: {} },
    loadForm: async () => (await import('./forms/steps/set.tsx')).SetForm,
    exits: () => [next],
  },
  code: {
    title: t('Code', 'Code'),
    description: t('Computes fields with a little JavaScript.', 'Berechnet Felder mit etwas JavaScript.'),
    icon: Code,
    initial: { code: 'return {};', fills: {} },
    loadForm: async () => (await import('./forms/steps/code.tsx')).CodeForm,
    exits: () => [next],
  },
  wait: {
    title: t('Wait', 'Warten'),
    description: t(
      'Waits for a while, until a time, or for an event.',
      'Wartet eine Weile, bis zu einem Zeitpunkt oder auf ein Ereignis.',
    ),
    icon: Clock,
    initial: { seconds: 3600 },
    loadForm: async () => (await import('./forms/steps/wait.tsx')).WaitForm,
    summary: ({ event }) => textOf(event),
    exits: (step) => (step.onTimeout === undefined ? [next] : [next, onTimeout]),
  },
  ask: {
    title: t('Ask a person', 'Person fragen'),
    description: t(
      'Waits until someone has filled in a form.',
      'Wartet, bis jemand ein Formular ausgefüllt hat.',
    ),
    icon: MessageCircleQuestion,
    initial: { fields: {} },
    loadForm: async () => (await import('./forms/steps/ask.tsx')).AskForm,
    summary: ({ title }) => textOf(title),
    exits: (step) => (step.onTimeout === undefined ? [next] : [next, onNoAnswer]),
  },
  call: {
    title: t('Call a workflow', 'Workflow aufrufen'),
    description: t(
      'Runs another workflow, once or per item.',
      'Startet einen anderen Workflow, einmal oder je Eintrag.',
    ),
    icon: Workflow,
    initial: {},
    loadForm: async () => (await import('./forms/steps/call.tsx')).CallForm,
    summary: ({ workflow }) => textOf(workflow),
    exits: () => [next],
  },
  supervisor: {
    title: t('Supervisor', 'Supervisor'),
    description: t('A model chooses which workflows to run.', 'Ein Modell wählt, welche Workflows laufen.'),
    icon: Network,
    initial: { workflows: [] },
    loadForm: async () => (await import('./forms/steps/supervisor.tsx')).SupervisorForm,
    exits: () => [next],
  },
  output: {
    title: t('Output', 'Ergebnis'),
    description: t(
      'Gives the run its result, or fails it.',
      'Gibt dem Lauf sein Ergebnis oder lässt ihn fehlschlagen.',
    ),
    icon: Flag,
    initial: { value: '' },
    loadForm: async () => (await import('./forms/steps/output.tsx')).OutputForm,
    exits: () => [next],
  },
};

/** Undefined if the step has no kind, or a misspelt one. */
export function kindOf(step: JsonObject): StepKind | undefined {
  return own(stepKinds, textOf(step.kind) ?? '');
}

export function exitsOfStep(step: JsonObject): StepExit[] {
  const exits = kindOf(step)?.exits(step) ?? [next];
  if (!isJsonObject(step.onFailure)) return exits;
  return [...exits, step.kind === 'parallel' ? onFailedBranch : onFailure];
}

/** An id stands in for a missing name, so it is in the author's language. */
const idStems: Partial<Record<Step['kind'], string>> = {
  action: t('action', 'aktion'),
  condition: t('condition', 'bedingung'),
  set: t('set', 'setzen'),
  wait: t('wait', 'warten'),
  ask: t('ask', 'frage'),
  call: t('call', 'aufruf'),
  output: t('output', 'ergebnis'),
};

/** The new step has an id that no other has, and is not yet connected to any. */
export function newStep(kind: Step['kind'], definition: JsonObject): JsonObject & { id: string } {
  const id = freeName(
    idStems[kind] ?? kind,
    listOf(definition.steps).map((step) => objectOf(step).id),
  );
  return { id, kind, ...structuredClone(stepKinds[kind].initial) };
}
