import { didYouMean, type Checked } from '../../schemas/check.ts';
import type { ImportOptions } from '../../schemas/definitions/openapi.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { sentences, type Problem } from '../../schemas/problems.ts';
import type { Operation } from './operations.ts';
import { refusal } from './specification.ts';

const folded = (text: string) => text.trim().replace(/\s+/g, ' ').toLowerCase();

/** The picked operations, in the order of the specification. */
export function pick(operations: Operation[], options: ImportOptions): Checked<Operation[]> {
  const picked = new Set(options.all ? operations : []);
  const problems: Problem[] = [];
  for (const given of options.operation) {
    const found = named(operations, given);
    const [only] = found;
    const names = (found.length ? found : operations).map(({ name }) => name);
    if (only && found.length === 1) picked.add(only);
    else {
      const message = only
        ? phrase(
            `"${given}" could be ${names.join(' or ')}. Use one of these names`,
            `„${given}“ kann ${names.join(' oder ')} sein. Verwenden Sie einen dieser Namen`,
          )
        : sentences(
            phrase(`There is no operation "${given}"`, `Es gibt keine Operation „${given}“`),
            didYouMean(
              given,
              names,
              phrase(
                'List the operations to see their names',
                'Die Namen stehen in der Liste der Operationen',
              ),
            ),
          );
      problems.push({ path: 'operation', message });
    }
  }
  for (const given of options.tag) {
    const found = operations.filter(({ tags }) => tags.some((tag) => folded(tag) === folded(given)));
    for (const operation of found) picked.add(operation);
    if (found.length) continue;
    const remedy = didYouMean(
      given,
      operations.flatMap(({ tags }) => tags),
      phrase('List the operations to see their tags', 'Die Tags stehen in der Liste der Operationen'),
    );
    problems.push({
      path: 'tag',
      message: phrase(
        `No operation has the tag "${given}". ${en(remedy)}`,
        `Keine Operation hat das Tag „${given}“. ${de(remedy)}`,
      ),
    });
  }
  if (problems.length) return { ok: false, problems };
  if (picked.size === 0)
    return refusal(
      operations.length
        ? phrase('Pick an operation, a tag, or all', 'Wählen Sie eine Operation, ein Tag oder alle')
        : phrase('The specification has no operations', 'Die Spezifikation hat keine Operationen'),
    );
  if (picked.size > limits.toolsPerIntegration) {
    return refusal(
      phrase(
        `${picked.size} operations are picked, and an integration has at most ${limits.toolsPerIntegration} tools. Pick fewer`,
        `${picked.size} Operationen sind gewählt, eine Integration hat aber höchstens ${limits.toolsPerIntegration} Werkzeuge. Wählen Sie weniger`,
      ),
    );
  }
  return { ok: true, value: operations.filter((operation) => picked.has(operation)) };
}

function named(operations: Operation[], given: string): Operation[] {
  const exact = operations.filter(({ name }) => name === given.trim());
  if (exact.length) return exact;
  return operations.filter(({ name, method, path, raw: { operationId } }) =>
    [name, `${method} ${path}`, operationId].some(
      (alias) => typeof alias === 'string' && folded(alias) === folded(given),
    ),
  );
}
