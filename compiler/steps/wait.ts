import { checkShape, type Issue } from '../../schemas/check.ts';
import { canonicalJson } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { EventKey } from '../../schemas/runs/sent-events.ts';
import { sourcesOfAllFills } from '../origins/sources.ts';
import { exit, resultField, setting, template, timeoutExit } from '../outline/keys.ts';
import { textOf } from '../outline/loose.ts';
import type { StepOutline } from '../outline/types.ts';
import { templatesIn } from '../templates/references.ts';
import { readInstant } from '../values/dates.ts';
import type { StepKindOf } from './kind.ts';

export const wait: StepKindOf<'wait'> = {
  keys: {
    next: exit,
    seconds: setting,
    until: template(),
    event: setting,
    key: template(),
    into: resultField,
    onTimeout: timeoutExit,
  },
  dependencies: () => [],
  // The owner sends the event, but mostly passes on what a webhook or another system has said.
  originsOfFills: (step) =>
    sourcesOfAllFills(
      step,
      phrase(`the event "${textOf(step.raw.event) ?? ''}"`, `das Ereignis „${textOf(step.raw.event) ?? ''}“`),
    ),
  routingTerms: ({ raw: { event, key, seconds, until } }) =>
    event === undefined ? [] : [canonicalJson({ event, key, seconds, until })],
  chooses: false,
  hasResult: false,
  problems: (step) => [
    ...checkTime(step),
    ...(step.raw.event === undefined ? refuseKeysOfEvent(step) : checkEvent(step)),
  ],
};

function* checkTime({ raw: { seconds, until, event }, path, unread }: StepOutline): Iterable<Issue> {
  const isMissing = seconds === undefined && until === undefined && event === undefined;
  if (isMissing && unread.size === 0)
    yield {
      path,
      message: phrase(
        'needs one of "seconds" and "until", or "event"',
        'braucht „seconds“, „until“ oder „event“',
      ),
    };
  if (seconds !== undefined && until !== undefined && unread.size === 0)
    yield {
      path,
      message: phrase(
        'needs only one of "seconds" and "until"',
        'darf nicht zugleich „seconds“ und „until“ haben',
      ),
    };
  const instant =
    typeof until === 'string' && until && !templatesIn(until).length && readInstant(until, 'UTC');
  if (instant && 'problem' in instant) yield { path: [...path, 'until'], message: instant.problem };
}

function* refuseKeysOfEvent({ raw, path, unread }: StepOutline): Iterable<Issue> {
  if (unread.size > 0) return;
  for (const key of ['key', 'into', 'onTimeout'].filter((each) => raw[each] !== undefined))
    yield {
      path: [...path, key],
      message: phrase(
        'is only for a wait with "event". Name the event, or remove this',
        'gilt nur beim Warten auf ein „event“. Nennen Sie das Ereignis oder entfernen Sie dies',
      ),
    };
}

function* checkEvent({ raw, path, unread }: StepOutline): Iterable<Issue> {
  const { event, key, seconds, until, onTimeout } = raw;
  if (templatesIn(event).length > 0) {
    const message = phrase(
      'is a plain name and no template. Put what differs from run to run into "key"',
      'ist ein bloßer Name und keine Vorlage. Was sich von Lauf zu Lauf unterscheidet, gehört in „key“',
    );
    yield { path: [...path, 'event'], message };
  }
  if (unread.size > 0) return;
  if (key === undefined) {
    const message = phrase(
      'is required with "event". It tells which case the event is about, such as {{ number }}',
      'ist zusammen mit „event“ erforderlich. Es sagt, um welchen Vorgang es im Ereignis geht, etwa {{ number }}',
    );
    yield { path: [...path, 'key'], message };
  } else if (templatesIn(key).length === 0) {
    const checked = checkShape(EventKey, key);
    for (const { message } of checked.ok ? [] : checked.problems) yield { path: [...path, 'key'], message };
  }
  if (onTimeout !== undefined && seconds === undefined && until === undefined) {
    const message = phrase(
      'is never taken, since the wait has no timeout. Add "seconds" or "until"',
      'wird nie erreicht, da das Warten keine Frist hat. Ergänzen Sie „seconds“ oder „until“',
    );
    yield { path: [...path, 'onTimeout'], message };
  }
}
