import { makeResetLink } from '../../workers/password-reset.ts';
import { readSettings } from '../../workers/settings.ts';
import type { GlobalOptions } from '../context.ts';
import { Output } from '../terminal/output.ts';

export async function resetLink(
  email: string,
  { takeOver = false }: { takeOver?: boolean },
  { json }: GlobalOptions,
): Promise<void> {
  const output = new Output(process, json);
  const request = { email: email.trim().toLowerCase(), takeOver };
  const { url, isVerified } = await makeResetLink(readSettings(), request, (line) => output.note(line));
  output.print(`Give this link to ${email} alone. It works once, for an hour:`, url);
  if (!isVerified)
    output.print(
      takeOver
        ? "The link also ends the account's keys, connections and installations, and fails its open runs."
        : 'The email is not verified. If someone else made this account, make a link with --take-over instead.',
    );
  output.document({ url, isTakeover: takeOver && !isVerified });
}
