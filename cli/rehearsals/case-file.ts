import { parseSource, withLines } from '../../compiler/source.ts';
import { checkShape } from '../../schemas/check.ts';
import { isJsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { Case } from '../../schemas/rehearsals/recording.ts';
import { yamlOf } from '../definitions/yaml.ts';
import { readText } from '../local-files.ts';
import type { Problem } from '../problems.ts';

export const casesFolder = 'cases';

/** YAML's indentation makes a file larger than the case in it. */
const fileBytes = 8 * limits.caseBytes;

const heading = `# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
`;

export function caseText(content: Case): string {
  return heading + yamlOf(content);
}

export async function readCase(
  file: string,
): Promise<{ ok: true; value: Case } | { ok: false; problems: Problem[] }> {
  const text = await readText(file, fileBytes);
  const parsed = parseSource(text);
  if (!parsed.ok) return parsed;
  if (!isJsonObject(parsed.value) || parsed.value.format === undefined) {
    const message = 'This is no case, as it has no "format". Make one with "stellwerk save-case"';
    return { ok: false, problems: [{ path: '', line: 1, message }] };
  }
  const checked = checkShape(Case, parsed.value);
  if (checked.ok) return checked;
  // Of a later format, all else would be noise.
  const ofFormat = checked.problems.filter(({ path }) => path === 'format');
  return { ok: false, problems: withLines(text, ofFormat.length ? ofFormat : checked.problems) };
}
