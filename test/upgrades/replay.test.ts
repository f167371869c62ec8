import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';

Runtime.install({
  logger: new DefaultLogger('ERROR', () => undefined),
  telemetryOptions: { logging: { filter: 'ERROR', forward: {} } },
});

const folder = 'test/upgrades/histories';
const bundle = readFileSync('dist/workflow-bundle.js', 'utf8');

function replay(code: string, file: string): Promise<void> {
  const { workflowId, history } = JSON.parse(readFileSync(`${folder}/${file}`, 'utf8'));
  return Worker.runReplayHistory({ workflowBundle: { code } }, history, workflowId);
}

test.each(readdirSync(folder))('a run recorded as %s still replays', async (file) => {
  await expect(replay(bundle, file)).resolves.toBeUndefined();
});

test('a change that makes model turns local activities is caught', async () => {
  const changed = bundle.replace(/summary,\s+isSlow: true/, 'summary, isSlow: false');
  expect(changed === bundle).toBe(false);
  await expect(replay(changed, 'agent-with-question-and-approval.json')).rejects.toMatchObject({
    name: 'DeterminismViolationError',
  });
});
