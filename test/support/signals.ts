import { createHash, createHmac } from 'node:crypto';

export interface Key {
  id: string;
  key: string;
}

/** The key with which `Instance` starts its first admin. */
export const adminKey: Key = { id: 'key_first', key: 'test-admin-key' };

const encode = (part: object | string) =>
  Buffer.from(typeof part === 'string' ? part : JSON.stringify(part)).toString('base64url');

/** Follows the manual, and shares no code with the product. Claims given as text are signed as they are. */
export function tokenFor(claims: object | string, { id, key }: Key = adminKey, header: object = {}): string {
  const signed = `${encode({ alg: 'HS256', kid: id, ...header })}.${encode(claims)}`;
  const secret = createHash('sha256').update(key).digest();
  return `${signed}.${createHmac('sha256', secret).update(signed).digest('base64url')}`;
}

/** The input of an `approval` or `answer` signal. */
export function signed(id: string | undefined, claims: object, key?: Key) {
  return { id, token: tokenFor({ id, ...claims }, key) };
}
