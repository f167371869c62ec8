import type { Run, StepView } from '../../schemas/runs/run.ts';
import type { AwaitedEvent } from '../../schemas/runs/sent-events.ts';
import type { Context } from '../context.ts';
import { quoteForShell } from '../terminal/shell.ts';
import { styled, timeOf, type Line } from '../terminal/text.ts';

export function describeAwaited({ name, key }: AwaitedEvent, until: StepView['until']): string {
  return `the event "${name}" for "${key}", ${until ? `until ${timeOf(until)}` : 'with no deadline'}`;
}

/** What the run's steps wait for, each with the command that sends it. Empty if none waits for an event. */
export function awaitedEventLines({ command }: Context, { steps }: Run): Line[] {
  return steps.flatMap(({ event, until }): Line[] => {
    if (!event) return [];
    const sending = command(`send-event ${asArgument(event.name)} ${asArgument(event.key)}`);
    return [
      `It waits for ${describeAwaited(event, until)}.`,
      ['Its owner can send it with: ', styled('cyan', sending)],
    ];
  });
}

/** A key may come from outside, and has to stay one word in a shell. */
function asArgument(text: string): string {
  if (/^\w[\w./:@-]*$/.test(text)) return text;
  // Outer spaces do not count in a name or a key, so a space keeps a leading "-" from being read as an option.
  return quoteForShell(text.replace(/^-/, ' -'));
}
