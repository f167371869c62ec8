import { makeResetLink } from '../../workers/password-reset.ts';
import { readSettings } from '../../workers/settings.ts';
import type { GlobalOptions } from '../context.ts';
import { Output } from '../terminal/output.ts';

export async function resetLink(email: string, { json }: GlobalOptions): Promise<void> {
  const output = new Output(process, json);
  const { url, isTakeover } = await makeResetLink(readSettings(), email.trim().toLowerCase(), (line) =>
    output.note(line),
  );
  output.print(`Give this link to ${email} alone. It works once, for an hour:`, url);
  if (isTakeover)
    output.print(
      "The email is not verified, so the link also ends the account's keys, connections and installations.",
      `If you know that this person made the account, keep those by first running: stellwerk accounts ${email} --verify`,
    );
  output.document({ url, isTakeover });
}
