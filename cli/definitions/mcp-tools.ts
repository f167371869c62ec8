import { en } from '../../schemas/phrase.ts';
import { ServedWorkflow } from '../../schemas/runs/mcp-serving.ts';
import type { Context } from '../context.ts';
import { exitCodes, type ExitCode } from '../failure.ts';
import { styled, table } from '../terminal/text.ts';

export async function mcpTools({ api, output, command }: Context): Promise<ExitCode> {
  const served = await api.list('/mcp-tools', ServedWorkflow);
  const rows = served.items.map(({ workflow, version, withheld }) => [
    workflow,
    String(version),
    withheld ? 'no' : 'yes',
  ]);
  output.printAll([
    ...(rows.length ? table(['WORKFLOW', 'VERSION', 'A TOOL'], rows) : ['You have installed no workflow.']),
    '',
    ...served.items.flatMap(({ workflow, withheld }) =>
      withheld ? [[styled('yellow', `${workflow}: `), en(withheld)]] : [],
    ),
    `Give your MCP client the address ${api.url}/mcp, and a key from: ${command('keys --new NAME --mcp')}`,
  ]);
  output.document(served);
  return exitCodes.success;
}
