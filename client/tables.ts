import type { Localized } from '../schemas/localize.ts';
import { ImportResult, type ImportRequest } from '../schemas/records/import.ts';
import { Row, type ExportQuery } from '../schemas/records/tables.ts';
import { route, type Api } from './api.ts';
import { postOnce } from './idempotency.ts';

/** One table of records. */
export class TableClient {
  readonly #api: Api;
  readonly #path: string;

  constructor(api: Api, name: string) {
    this.#api = api;
    this.#path = route`/records/${name}`;
  }

  /** Oldest first: all, or those that hold the words of `q`. */
  async rows({ q, limit }: { q?: string; limit?: number } = {}): Promise<Row[]> {
    return (await this.#api.list(this.#path, Row, { query: { q } }, limit)).items;
  }

  /** A lost answer is asked for again, and adds no second row. */
  add(values: object): Promise<Row> {
    return postOnce(this.#api, this.#path, Row, { body: { values } });
  }

  /** Given a row as it was read, it fails with status 409 if that has changed since. */
  update({ id, revision }: { id: string; revision?: number }, values: object): Promise<Row> {
    return this.#api.call('PUT', this.#path + route`/${id}`, Row, { body: { values, revision } });
  }

  async delete({ id }: { id: string }): Promise<void> {
    await this.#api.send('DELETE', this.#path + route`/${id}`);
  }

  /** `file` is what `upload` gave. */
  import(body: ImportRequest): Promise<Localized<ImportResult>> {
    return this.#api.call('POST', `${this.#path}/import`, ImportResult, { body });
  }

  async export(query: Partial<ExportQuery> = {}): Promise<Uint8Array> {
    const answer = await this.#api.send('GET', `${this.#path}/export`, { query });
    return new Uint8Array(await answer.arrayBuffer());
  }
}
