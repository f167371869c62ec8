// Prints the input of a signal that decides an approval or answers a question. It uses nothing of Stellwerk's,
// only SHA-256, HMAC and base64url, so it is easily rewritten in another language.
//
//   STELLWERK_KEY=sw_... node signal-token.mjs KEY_ID '{"id": "apr_...", "decision": "approve"}'
import { createHash, createHmac } from 'node:crypto';

const [keyId, claims] = process.argv.slice(2);
const encode = (text) => Buffer.from(text).toString('base64url');

const header = JSON.stringify({ alg: 'HS256', typ: 'JWT', kid: keyId });
const signed = `${encode(header)}.${encode(claims)}`;
// The secret is the 32 bytes of the hash, and not its hexadecimal text.
const secret = createHash('sha256').update(process.env.STELLWERK_KEY).digest();
const signature = createHmac('sha256', secret).update(signed).digest('base64url');

console.log(JSON.stringify({ id: JSON.parse(claims).id, token: `${signed}.${signature}` }));
