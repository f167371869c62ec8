import type { Issue } from '../../schemas/check.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { formatPath } from '../../schemas/problems.ts';
import { follow } from '../scope.ts';

const laterTriggers = ['integration'];
const laterKeys = /^(?:steps\[\d+\]\.(documents|skills|globalKnowledge)|(budgetEur))$/;

/** Rewords a shape problem that is no mistake, but something that this version cannot run. */
export function explainUnsupported(issue: Issue, definition: JsonObject): Issue {
  const where = formatPath(issue.path);
  const value = follow(definition, issue.path);
  const word = typeof value === 'string' ? value : '';
  const unsupported = (what: string, remedy: string) => ({
    path: issue.path,
    message: `this version of Stellwerk does not support ${what}. ${remedy}`,
  });
  if (where === 'trigger.type' && laterTriggers.includes(word)) {
    return unsupported(`"${word}" triggers`, 'Use manual, form, public_form, schedule or webhook');
  }
  return laterKeys.test(where) ? unsupported(`"${String(issue.path.at(-1))}"`, 'Remove it') : issue;
}
