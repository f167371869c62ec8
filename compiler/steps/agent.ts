import type { Issue } from '../../schemas/check.ts';
import { phrase } from '../../schemas/phrase.ts';
import { sourcesOfAllFills } from '../origins/sources.ts';
import {
  approval,
  declaredFields,
  dependency,
  exit,
  fieldsForModel,
  instruction,
  setting,
  template,
} from '../outline/keys.ts';
import { listOf, objectOf, textOf } from '../outline/loose.ts';
import type { Dependency, StepOutline, TriggerOutline } from '../outline/types.ts';
import { undo, undoDependency } from '../outline/undo.ts';
import type { StepKindOf } from './kind.ts';

export const agent: StepKindOf<'agent'> = {
  keys: {
    next: exit,
    instruction,
    reads: fieldsForModel,
    fills: declaredFields,
    tools(step, where) {
      for (const index of listOf(step.raw.tools).keys()) {
        template()(step, [...where, index, 'fixed']);
        approval(step, [...where, index, 'approval']);
        undo(step, [...where, index, 'undo']);
      }
    },
    documents(step) {
      step.modelInput.hasDocuments = listOf(step.raw.documents).length > 0;
    },
    skills: setting,
    globalKnowledge: setting,
    questions: setting,
    model: dependency,
    maxTurns: setting,
  },
  dependencies: (step) => [
    { type: 'model', where: [] },
    ...listOf(step.tools).flatMap((_, index): Dependency[] => [
      { type: 'tool', where: ['tools', index], valuesKey: 'fixed' },
      ...undoDependency(step, ['tools', index, 'undo']),
    ]),
  ],
  originsOfFills: (step, trace) => sourcesOfAllFills(step, trace.seenBy(step)),
  routingTerms: () => [],
  chooses: false,
  hasResult: true,
  problems: (step, { trigger }) => [...checkQuestions(step, trigger), ...checkTools(step)],
};

const triggersWithoutAsker = ['manual', 'public_form', 'schedule', 'webhook', 'integration'];

function* checkQuestions({ raw, path }: StepOutline, trigger: TriggerOutline): Iterable<Issue> {
  if (raw.questions !== true || !triggersWithoutAsker.includes(trigger.type ?? '')) return;
  const message = phrase(
    'needs a form trigger, since questions go to the person who sent the form. Change the trigger, or remove it',
    'braucht ein Formular als Auslöser, da Rückfragen an die Person gehen, die es abgesendet hat. Ändern Sie den Auslöser oder entfernen Sie es',
  );
  yield { path: [...path, 'questions'], message };
}

function* checkTools({ calls }: StepOutline): Iterable<Issue> {
  const listed = new Set<string | undefined>();
  for (const call of calls) {
    const name = textOf(call.raw.tool);
    if (name !== undefined && listed.has(name)) {
      yield {
        path: [...call.path, 'tool'],
        message: phrase(
          `"${name}" is listed twice in this step. Remove one of them`,
          `„${name}“ steht in diesem Schritt zweimal. Entfernen Sie einen der Einträge`,
        ),
      };
    }
    listed.add(name);
    if (objectOf(call.raw.approval).onReject !== undefined) {
      const message = phrase(
        'applies only to actions: a rejected call of an agent goes back to the model. Remove it',
        'gilt nur für Aktionen: Ein abgelehnter Aufruf eines Agenten geht an das Modell zurück. Entfernen Sie es',
      );
      yield { path: [...call.path, 'approval', 'onReject'], message };
    }
  }
}
