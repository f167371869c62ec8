import { fileURLToPath } from 'node:url';
import { Client } from '@temporalio/client';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { newJob, type Stage } from './stage.ts';

/** An empty workflow on the product's own Temporal server, started eagerly as a run is. */
export async function startFloor({ instance }: Stage) {
  Runtime.install({ logger: new DefaultLogger('ERROR'), shutdownSignals: [] });
  const connection = await NativeConnection.connect({
    address: `127.0.0.1:${instance.servers.temporal.port}`,
  });
  const workflowsPath = fileURLToPath(new URL('empty-workflow.ts', import.meta.url));
  const worker = await Worker.create({ connection, taskQueue: 'floor', workflowsPath });
  const running = worker.run();
  const { workflow } = new Client({ connection });
  return {
    run: () =>
      workflow.execute('empty', { workflowId: newJob(), taskQueue: 'floor', requestEagerStart: true }),
    async stop() {
      worker.shutdown();
      await running;
      await connection.close();
    },
  };
}
