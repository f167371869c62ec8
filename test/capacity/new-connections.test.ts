import { setImmediate as endOfTurn } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { NewConnections } from '../../capacity/new-connections.ts';

test('a request is served at once while no connection arrives', () => {
  let isServed = false;
  new NewConnections().whenAllAreTaken(() => (isServed = true));
  expect(isServed).toBe(true);
});

test('a request waits for the connection that is queued behind its own', async () => {
  const connections = new NewConnections();
  const order: string[] = [];
  connections.note();
  const served = new Promise((resolve) => connections.whenAllAreTaken(() => resolve(order.push('request'))));
  await endOfTurn();
  connections.note();
  order.push('connection');
  await served;
  expect(order).toEqual(['connection', 'request']);
});

test('connections that never stop coming do not keep a request waiting', async () => {
  const connections = new NewConnections();
  const request = { isServed: false };
  connections.note();
  connections.whenAllAreTaken(() => (request.isServed = true));
  let turns = 0;
  for (; !request.isServed; turns++) await endOfTurn().then(() => connections.note());
  expect(turns).toBeGreaterThan(1);
});
