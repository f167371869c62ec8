import { createHash } from 'node:crypto';
import { CompactSign } from 'jose';
import type { z } from 'zod';
import { stringifyJson } from '../schemas/json.ts';
import { AnswerClaims, ApprovalClaims, tokenAlgorithm } from '../schemas/runs/signals.ts';
import { wrongUsage } from './errors.ts';

/** An API key with its id. What `POST /keys` answers serves as one. */
export interface SigningKey {
  id: string;
  key: string;
}

export type SignalClaims = z.input<typeof ApprovalClaims> | z.input<typeof AnswerClaims>;

/** Makes the token of an `approval` or `answer` signal. It is good for this one decision, and needs no server. */
export async function signalToken(claims: SignalClaims, signer: SigningKey): Promise<string> {
  // The types do not bind a caller who writes JavaScript.
  const { id: kid = '', key } = { ...signer } as Partial<SigningKey>;
  if (!key || !kid.startsWith('key_'))
    throw wrongUsage('A signal is signed with an API key. Give it as { id: "key_…", key: "sw_…" }.');
  // A signal has no reply, so what the run would refuse is refused here.
  const parsed = ('answer' in claims || 'fields' in claims ? AnswerClaims : ApprovalClaims).safeParse(claims);
  if (!parsed.success) {
    const problems = parsed.error.issues.map(({ path, message }) => [...path, message].join(': '));
    throw wrongUsage(`No token was made. ${problems.join('; ')}`);
  }
  return new CompactSign(Buffer.from(stringifyJson(parsed.data)))
    .setProtectedHeader({ alg: tokenAlgorithm, typ: 'JWT', kid })
    .sign(createHash('sha256').update(key.trim()).digest());
}
