import { ValueError } from '../../compiler/errors.ts';
import { namesUsedBy, templatesIn } from '../../compiler/templates/references.ts';
import type { Json } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import type { ActiveStep } from '../active-step.ts';
import { isFault, type ToolFailure } from '../ports.ts';
import type { WriteRecord } from '../records.ts';
import { isHalt, type Halt } from '../results.ts';
import { read } from './reads.ts';
import { resultOf, type ToolCall } from './tool-call.ts';

type Lookup = { found: Json } | { isRolledBack: true } | { missed: Phrase; fault?: ToolFailure };

/** Asks the service whether it holds a write. Undefined if the tool has no way to. */
export async function lookUp(
  step: ActiveStep,
  call: ToolCall,
  write: WriteRecord,
): Promise<Lookup | Halt | undefined> {
  const result = await step.ports.tools.lookUp(step, call, write);
  if (!result) return byTemplate(step, call);
  if (isHalt(result)) return result;
  if (isFault(result))
    return {
      missed: phrase(
        `Looking it up failed: ${withoutPeriod(en(result.message))}.`,
        `Das Nachschlagen ist fehlgeschlagen: ${withoutPeriod(de(result.message))}.`,
      ),
      fault: result,
    };
  if (result.found === 'rolled_back') return { isRolledBack: true };
  return result.found
    ? { found: resultOf(result.found) }
    : {
        missed: phrase(
          'A lookup did not find it, which is no proof.',
          'Beim Nachschlagen wurde es nicht gefunden, was nichts beweist.',
        ),
      };
}

/** An integration's tool names another tool that reads, and a template that finds the write in its result. */
async function byTemplate(step: ActiveStep, call: ToolCall): Promise<Lookup | Halt | undefined> {
  const { lookup } = call.tool;
  if (!lookup) return undefined;
  const tool = step.tool(lookup.tool);
  const failed = (cause: Phrase) =>
    phrase(
      `Looking it up with ${tool.name} failed: ${withoutPeriod(en(cause))}.`,
      `Das Nachschlagen mit ${tool.name} ist fehlgeschlagen: ${withoutPeriod(de(cause))}.`,
    );
  try {
    const input = await step.compute(
      'renderToolInput',
      lookup.input,
      tool.input,
      await step.scope([], { input: call.input }),
    );
    const answer = await read(step, { ...call, tool, input });
    if (isHalt(answer)) return answer;
    if (isFault(answer)) return { missed: failed(answer.message), fault: answer };
    const scope = await step.scope([], { input: call.input, result: resultOf(answer) });
    // What `found` takes from the write's own input proves nothing.
    const ofResult = templatesIn(lookup.found)
      .map(({ text }) => text)
      .filter((text) => namesUsedBy(text).includes('result'));
    const found = await step.compute('renderFill', lookup.found, scope);
    const evidence = await step.compute('renderFill', ofResult, scope);
    if ('value' in found && 'value' in evidence && showsSomething(evidence.value))
      return { found: found.value };
    return {
      missed: phrase(
        `${tool.name} did not find it, which is no proof.`,
        `${tool.name} hat es nicht gefunden, was nichts beweist.`,
      ),
    };
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    return { missed: failed(error.phrase) };
  }
}

/** `false`, `0` and `{ "items": [] }` are not empty to a rule, but a service that answers so has found nothing. */
function showsSomething(value: Json): boolean {
  if (typeof value === 'object') return value !== null && Object.values(value).some(showsSomething);
  return !/^(|0|false|no|null|nil|none|\[\]|\{\})$/i.test(String(value).trim());
}
