import { z } from 'zod';
import { joinPhrases, mapPhrase, Phrase } from './phrase.ts';

export const Problem = z
  .object({
    path: z.string().describe('Where it is, such as `steps[2].input.amount`. Empty for the whole.'),
    message: Phrase,
    line: z.int().optional().describe('The line, for a definition sent as YAML.'),
    codeLine: z.int().optional().describe("The line within a step's `code`, for a syntax error."),
  })
  .meta({ id: 'Problem' });
export type Problem = z.infer<typeof Problem>;

export type Path = readonly PropertyKey[];

export function formatPath(path: Path): string {
  return path
    .map((part, index) => (typeof part === 'number' ? `[${part}]` : `${index ? '.' : ''}${String(part)}`))
    .join('');
}

/** Whether a formatted path is `parent` or leads into it, as `lines[0].name` does into `lines`. */
export function isWithin(path: string, parent: string): boolean {
  return path === parent || path.startsWith(`${parent}[`) || path.startsWith(`${parent}.`);
}

export function describeProblems(problems: readonly Problem[]): Phrase {
  const parts = problems.map(({ path, message }) =>
    mapPhrase(message, (text) => (path ? `${path}: ${text}` : text)),
  );
  return joinPhrases(parts, '; ');
}

/** A problem's message of several sentences, such as a flaw and its remedy. The last has no full stop. */
export function sentences(...parts: Phrase[]): Phrase {
  return joinPhrases(parts, '. ');
}

/** Programs can branch on these. A refusal's text may change. */
export type RefusalCode =
  | 'not_visible'
  | 'wrong_password'
  | 'wrong_current_password'
  | 'too_many_attempts'
  | 'email_taken'
  | 'link_expired'
  | 'link_mailed'
  | 'account_disabled'
  | 'other_email'
  | 'sign_up_closed'
  | 'passwords_off'
  | 'provider_unreachable'
  | 'not_yours_to_decide'
  | 'excluded'
  | 'already_approved'
  | 'balance_too_low'
  | 'monthly_limit_reached'
  | 'no_longer_open'
  | 'edit_refused'
  | 'edit_not_allowed'
  | 'run_has_moved'
  | 'cannot_move'
  | 'handover_under_way'
  | 'write_in_flight'
  | 'write_in_doubt'
  | 'needs_own_answer'
  | 'no_lookup'
  | 'retried_by_parent'
  | 'not_operator'
  | 'table_read_only'
  | 'row_exists'
  | 'row_changed'
  | 'changed_meanwhile'
  | 'key_taken'
  | 'import_incomplete'
  | 'over_quota'
  | 'disk_full'
  | 'needs_connection';

export const ProblemDetails = z
  .object({
    title: z.string(),
    status: z.int(),
    detail: Phrase,
    code: z.string().optional().describe('Names the cause of some refusals. Unlike `detail`, it stays.'),
    problems: z.array(Problem).optional(),
  })
  .meta({ id: 'ProblemDetails' });
export type ProblemDetails = z.infer<typeof ProblemDetails>;
