import { expect, test } from '@jest/globals';
import { isOutage } from '../../store/database.ts';

test.each([
  ['EPIPE', true],
  ['ECONNRESET', true],
  ['ENOENT', false],
])('a system error %s is an outage: %s', (code, expected) => {
  expect(isOutage(Object.assign(new Error('This socket has been ended'), { code }))).toBe(expected);
});
