import { hasStatus, StellwerkError as Failure } from '../client/errors.ts';
import { messageOf, SetupError } from '../workers/embedded/errors.ts';
import { describeProblem } from './problems.ts';
import type { Output } from './terminal/output.ts';
import { styled } from './terminal/text.ts';

export const exitCodes = { success: 0, failure: 1, usage: 2, stillOpen: 3 } as const;
export type ExitCode = (typeof exitCodes)[keyof typeof exitCodes];

// A `Failure` ends a command, and is shown without a stack. The client's errors are such.
export { hasStatus, isTransient, StellwerkError as Failure, wrongUsage } from '../client/errors.ts';

/** For `catch`: turns the given refusals into `undefined`. */
export function ignoring(...statuses: number[]) {
  return (error: unknown): undefined => {
    if (!hasStatus(error, ...statuses)) throw error;
  };
}

/** For `catch`: adds a remedy to one kind of refusal. */
export function advising(status: number, remedy: string) {
  return (error: unknown): never => {
    throw hasStatus(error, status) ? new Failure(`${error.message} ${remedy}`, error.details) : error;
  };
}

export function reportFailure(output: Output, error: unknown): ExitCode {
  const details = error instanceof Failure ? error.details : {};
  const { status, problems, isWrongUsage } = details;
  const message = messageOf(error);
  if (output.json) output.document({ error: { message, status, problems } });
  else {
    // A setup error is Stellwerk's own text, and may have a layout.
    const [first = '', ...rest] = error instanceof SetupError ? message.split('\n') : [message];
    const listed = problems?.map((problem) => `  ${describeProblem(problem)}`) ?? [];
    output.note([styled('red', 'Error: '), first], ...rest, ...listed);
  }
  const isExpected = error instanceof Failure || error instanceof SetupError;
  if (!isExpected && error instanceof Error) output.note(...(error.stack ?? '').split('\n').slice(1));
  return isWrongUsage ? exitCodes.usage : exitCodes.failure;
}
