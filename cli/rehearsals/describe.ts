import type { Json } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';
import type { Change, RehearsedRun, ValueChange } from '../../schemas/rehearsals/rehearsal.ts';
import { showEuros } from '../team/euros.ts';
import { counted, literal, styled, type Line, type Style } from '../terminal/text.ts';

const styles = { same: 'green', changed: 'yellow', incomplete: 'red' } satisfies Record<string, Style>;

const approvalWords = {
  added: 'would now ask for approval',
  removed: 'would no longer ask for approval',
  changed: 'would ask for approval on other terms',
};

function headingOf({ type, effect, step, name, asks }: Change): string {
  const at = step === undefined ? '' : ` at "${step}"`;
  switch (type) {
    case 'write': {
      if (name === undefined) return 'Writes in another order';
      if (effect === 'added') return `New write: ${name}${at}, ${asks ? 'after' : 'without'} approval`;
      return `${effect === 'removed' ? 'Write is gone' : 'Write differs'}: ${name}${at}`;
    }
    case 'approval':
      return `${String(name)}${at} ${approvalWords[effect]}`;
    case 'undo':
      if (name === undefined) return 'Undo';
      if (effect === 'added') return `Would be undone: ${name}${at}, ${asks ? 'after' : 'without'} approval`;
      return `${effect === 'removed' ? 'Undo is gone' : 'Undo differs'}: ${name}${at}`;
    case 'child':
      return `${effect === 'added' ? 'New call' : 'Call is gone'}: ${String(name)}${at}`;
    case 'field':
      return `Field ${String(name)}`;
    case 'question':
      return `Question${at}`;
    case 'wait':
      return `Wait${at}`;
    case 'path':
    case 'status':
    case 'output':
      return { path: 'Path', status: 'End', output: 'Output' }[type];
  }
}

function valueLine({ type, effect }: Change, { path, before, after }: ValueChange): string {
  const show = (value: Json | undefined) => {
    if (value === undefined) return '(none)';
    return type === 'path' && Array.isArray(value) ? value.map(String).join(', ') : literal(value);
  };
  const isWhole = effect !== 'changed' && (type === 'write' || type === 'undo' || type === 'child');
  const values = isWhole ? show(effect === 'added' ? after : before) : `${show(before)} → ${show(after)}`;
  return `    ${path && `${path}: `}${values}`;
}

export function changeLines(change: Change): string[] {
  return [
    `  ${change.within ? `In ${en(change.within)}: ` : ''}${headingOf(change)}`,
    ...change.values.map((value) => valueLine(change, value)),
  ];
}

export function itemLines(title: string, { verdict, changes, reason, abridged }: RehearsedRun): Line[] {
  return [
    [styled('bold', title), ' ', styled(styles[verdict], verdict)],
    ...changes.flatMap(changeLines),
    ...(abridged ? [styled('dim', '  More differs than is shown.')] : []),
    ...(reason ? [`  Not followed further. ${en(reason)}`] : []),
  ];
}

export function summaryLines(noun: string, items: RehearsedRun[], costEur: number): Line[] {
  const tally = Object.keys(styles).map(
    (verdict) => `${items.filter((item) => item.verdict === verdict).length} ${verdict}`,
  );
  const turns = (kind: 'reused' | 'asked') => items.reduce((sum, item) => sum + item.turns[kind], 0);
  const cost = showEuros(costEur);
  return [
    styled('bold', `${counted(items.length, noun)}: ${tally.join(', ')}.`),
    ...(turns('reused') + turns('asked') > 0
      ? [`Model turns: ${turns('reused')} reused, ${turns('asked')} asked again for ${cost}.`]
      : []),
  ];
}
