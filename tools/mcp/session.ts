import { Client, type Tool } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { isJsonObject, stringifyJson, type JsonObject } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { describeError } from './outcomes.ts';
import { GuardedTransport, type HeldRequest, type McpTarget } from './transport.ts';

/** The transport keeps the time. When the library does, it sends a cancellation. */
const neverMs = 24 * 3600_000;

/** One conversation with a server, in whichever protocol it speaks. None is kept for a later call. */
export class McpSession {
  private constructor(
    private readonly client: Client,
    private readonly transport: GuardedTransport,
  ) {}

  static async open(target: McpTarget): Promise<McpSession> {
    const transport = new GuardedTransport(target);
    const client = new Client({ name: 'stellwerk', version: '1' }, { versionNegotiation: { mode: 'auto' } });
    try {
      await client.connect(transport, { timeout: neverMs });
      return new McpSession(client, transport);
    } catch (error) {
      void transport.close();
      const cause = (error as Error).message.slice(0, 500);
      throw (
        transport.fault ??
        new ToolFault(
          'error',
          phrase(`the handshake failed: ${cause}`, `Der Verbindungsaufbau ist fehlgeschlagen: ${cause}`),
        )
      );
    }
  }

  /** Unchecked, since the library would refuse the whole list for one odd tool. */
  async listTools(): Promise<JsonObject[]> {
    const tools: JsonObject[] = [];
    let bytes = 0;
    let params: { cursor?: string } = {};
    for (let pages = 1; ; pages++) {
      const request = await this.transport.hold(() =>
        this.client.request({ method: 'tools/list', params }, z.unknown(), { timeout: neverMs }),
      );
      const { result, error } = await request.send();
      if (!isJsonObject(result) || !Array.isArray(result.tools))
        throw new ToolFault(
          'error',
          phrase(
            `it lists no tools: ${en(describeError(error))}`,
            `Der Server nennt keine Werkzeuge: ${de(describeError(error))}`,
          ),
        );
      bytes += Buffer.byteLength(stringifyJson(result.tools));
      if (
        bytes > limits.mcpListBytes ||
        Math.max(pages, tools.length + result.tools.length) > limits.toolsPerMcpServer
      ) {
        const limit = phrase(
          `${limits.toolsPerMcpServer} tools or pages, and ${describeBytes(limits.mcpListBytes)}`,
          `${limits.toolsPerMcpServer} Werkzeugen oder Seiten und ${describeBytes(limits.mcpListBytes)}`,
        );
        throw new ToolFault(
          'refused',
          phrase(
            `its list of tools is beyond the limit of ${en(limit)}`,
            `Die Liste der Werkzeuge überschreitet die Grenze von ${de(limit)}`,
          ),
        );
      }
      tools.push(...result.tools.filter(isJsonObject));
      if (typeof result.nextCursor !== 'string' || result.nextCursor === '') return tools;
      params = { cursor: result.nextCursor };
    }
  }

  async prepareCall({ name, inputSchema = {} }: JsonObject, input: JsonObject): Promise<HeldRequest> {
    // The schema says which values are repeated in headers.
    const toolDefinition = { name, inputSchema } as Tool;
    const request = await this.transport.hold(() =>
      this.client.callTool(
        { name: toolDefinition.name, arguments: input },
        { toolDefinition, timeout: neverMs },
      ),
    );
    return {
      send: () => {
        this.transport.restartClock();
        return request.send();
      },
    };
  }

  close(): void {
    void this.transport.close();
  }
}
