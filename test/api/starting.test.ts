import { expect, test } from '@jest/globals';
import { embeddedServers, freePort, Instance, ProductProcess } from '../support/instance.ts';
import { Service } from '../support/service.ts';

async function refusalOf(role: string, environment: Record<string, string>): Promise<string> {
  const instance = await Instance.create({ ...embeddedServers, ...environment });
  const product = new ProductProcess([role], instance.environment);
  expect(await product.exited).toBe(1);
  await instance.stop();
  expect(product.output).not.toMatch(/\n\s+at /);
  return product.output;
}

test('a port in use is named, with the remedy', async () => {
  const holder = await Service.start();
  const PORT = new URL(holder.url).port;
  expect(await refusalOf('start', { PORT }).finally(() => holder.stop())).toMatch(
    new RegExp(`Port ${PORT} .* in use.*set PORT`),
  );
});

test('every unusable variable is named at once', async () => {
  const output = await refusalOf('start', { PORT: 'eighty', STELLWERK_ALLOW_HOSTS: 'http://erp.local/' });
  expect(output).toMatch(/PORT: must be a number.*STELLWERK_ALLOW_HOSTS: must list host/);
});

test('a server that cannot be reached is named, without its password', async () => {
  const nowhere = `127.0.0.1:${await freePort()}`;
  const outside = { TEMPORAL_ADDRESS: nowhere, MONGODB_URI: `mongodb://clerk:hunter2@${nowhere}/db` };
  const noMongo = await refusalOf('worker', { ...outside, STELLWERK_SECRET: 'secret' });
  expect(noMongo).toMatch(/MongoDB cannot be reached.*MONGODB_URI/);
  expect(noMongo).toContain('STELLWERK_SECRET has fewer than 10 characters');
  expect(noMongo).not.toContain('hunter2');
  expect(await refusalOf('start', { TEMPORAL_ADDRESS: nowhere })).toMatch(
    /Temporal cannot be reached.*TEMPORAL_ADDRESS/,
  );
  expect(await refusalOf('worker', outside)).toContain('set STELLWERK_SECRET');
  expect(await refusalOf('api', {})).toContain('needs TEMPORAL_ADDRESS and MONGODB_URI');
});
