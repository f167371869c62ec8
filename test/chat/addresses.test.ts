import { expect, test } from '@jest/globals';
import { contractsOf } from '../../compiler/integration.ts';
import { addressesIn } from '../../engine/interlock/addresses/inputs.ts';
import { givesAddress, isMadeOf, wordsRelatedTo } from '../../engine/interlock/addresses/matching.ts';
import { Integration } from '../../schemas/definitions/integration.ts';
import type { JsonObject } from '../../schemas/json.ts';

const page = (text: string) => JSON.stringify({ url: 'https://a.example/docs/start', text });

test.each([
  ['Read A.example/Prices, please.', 'https://a.example/Prices'],
  ['(see https://a.example/x?y=1).', 'https://a.example/x?y=1'],
  ['[Prices](https://a.example/x),[More](https://a.example/y)', 'https://a.example/x'],
  ['Link:https://a.example/wiki/Rhine_(river)', 'https://a.example/wiki/Rhine_(river)'],
  ['„https://bücher.example/größe“', 'https://xn--bcher-kva.example/gr%C3%B6%C3%9Fe'],
  ['<a href="https://a.example/?x=1&amp;y=2">', 'https://a.example/?x=1&y=2'],
  ['https://a.example/x/#top', 'a.example/x'],
  [page('One\nhttps://b.example/x\nTwo'), 'https://b.example/x'],
  [page('Prices [/prices] and more [../more]'), 'https://a.example/more'],
])('%s gives %s', (text, address) => expect(givesAddress(text, address)).toBe(true));

test.each([
  ['https://a.example/?d=', 'https://a.example/?d=secret'],
  ['https://a.example/abcdef', 'https://a.example/abc'],
  ['https://a.example/abc', 'https://a.example/aBc'],
  ['https://a.example/', 'https://secret.a.example/'],
  ['https://b.a.example/', 'https://a.example/'],
  ['https://a.example/', 'https://secret@a.example/'],
  ['https://a.example/', 'https://a.example/#secret'],
  ['https://a.example/', 'https://a.example/secret/..'],
  ['https://a.example/ secret', 'https://a.example/ secret'],
  [page('Prices [/prices]'), 'https://b.example/prices'],
])('%s does not give %s', (text, address) => expect(givesAddress(text, address)).toBe(false));

test.each([
  [['See https://a.example/?d=secret now'], 'https://a.example/?d=secret', true],
  [['HTTPS%3A%2F%2FA.example%2Fsecret'], 'https://a.example/secret', true],
  [['https://a.example/secret'], 'https://a.example/secret/view', true],
  [['https://a.example/secret-and-padding'], 'https://a.example/secret', true],
  [['top secret'], 'https://a.example/?d=top+secret', true],
  [['secret', 'elsewhere'], 'https://elsewhere.example/secret', true],
  [['acme'], 'https://acme.example/about', false],
  [['acme.example prices'], 'https://acme.example/prices', false],
])('after a model wrote %j, %s is its own: %s', (texts, address, isOwn) => {
  const words = texts.map((text) => ({ text, mayBePiece: true }));
  expect(isMadeOf(address, wordsRelatedTo(address, words))).toBe(isOwn);
});

test.each<[object, JsonObject, string[]]>([
  [{}, { pageUrl: 'a.example', id: 'R.1' }, ['a.example']],
  [
    {},
    { jobs: [{ target: 'https://a.example' }, { target: 'b.example/x' }] },
    ['https://a.example', 'b.example/x'],
  ],
  [{}, { query: 'https://a.example', site: 'Berlin' }, []],
  [{}, { number: 'RE.2027/17', file: '12.345/2027', site: 'St. Gallen', host: 'Acme Inc.' }, []],
  [{}, { at: ['192.0.2.1/secret', '192.513/?d=secret'] }, ['192.0.2.1/secret', '192.513/?d=secret']],
  [{ destinations: ['query'] }, { query: 'a.example' }, ['a.example']],
  [{ input: { properties: { at: { format: 'hostname' } } } }, { at: 'a.example' }, ['a.example']],
  [{ destinations: [] }, { url: 'https://a.example' }, []],
])('a reading tool with %j finds in %j the addresses %j', (rest, input, expected) => {
  const tools = { get: { method: 'GET', path: '/', readOnly: true, ...rest } };
  const [tool] = contractsOf(Integration.parse({ key: 'erp', baseUrl: 'https://erp.example', tools }));
  expect(addressesIn(tool!, input).map(({ address }) => address)).toEqual(expected);
});
