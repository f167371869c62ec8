import { Socket } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { withStandInUrl } from '../../cli/definitions/database-url.ts';
import { compileIntegration, contractsOf } from '../../compiler/integration.ts';
import { parseDatabaseUrl } from '../../schemas/definitions/database.ts';
import { parseStatement } from '../../schemas/definitions/sql-statement.ts';
import { Link, tlsOptionsFor, type Target } from '../../tools/sql/link.ts';
import { readDecimal } from '../../tools/sql/result.ts';
import { problemsOf, valueOf } from '../compiler/support.ts';

const compile = (tool: object, url = 'postgres://clerk:secret@db.example/erp') =>
  compileIntegration({ key: 'db', database: { url }, tools: { it: tool } });

test.each([
  ['postgres', 'select :a::text, :größe, :a;', ['a', 'größe']],
  ['postgres', `select 'at :no; it''s', "b:no", 'c:\\', E'\\' :no', :yes -- :no`, ['yes']],
  ['postgres', 'select $$ :no; $$, $x$ $$ :no $x$, /* /* :no */ :no */ :yes', ['yes']],
  ['postgres', `select data ? 'k', data #> '{{a,b}}', names[1:last], names[:yes] from t`, ['yes']],
  ['mysql', "select 'it\\'s :no ?', `a:no`, \"b:no\", @n := 1, 1--:yes # :no", ['yes']],
] as const)('%s: finds the parameters of %s', (dialect, sql, names) => {
  expect(parseStatement(sql, dialect)).toMatchObject({ names });
});

test.each([
  [{ sql: 'select 1; delete from stock' }, /one statement/],
  [{ sql: 'COMMIT' }, /cannot begin with "commit"/],
  [{ sql: "select 'open" }, /never closed/],
  [{ sql: '-- nothing' }, /must hold a statement/],
  [{ sql: 'select * from stock where sku = $1' }, /name its parameters/],
  [{ sql: "select * from stock where sku = '{{ sku }}'" }, /not a template/],
  [{ sql: 'select * from {{ table }}' }, /not a template/],
  [{ sql: "select * from stock where sku like '%:sku%'" }, /without quotes/],
  [{ sql: 'select :sku', input: { properties: { suk: {} } } }, /Did you mean "sku"/],
  [{ sql: 'select :sku', destinations: ['to'] }, /not a parameter/],
  [{ sql: 'delete from a', lookup: { tool: 'it', found: '{{ result }}' } }, /not needed/],
])('%j is refused', (tool, message) => {
  expect(problemsOf(compile(tool))).toContainEqual(
    expect.objectContaining({ message: expect.stringMatching(message) }),
  );
});

test.each([
  ["select * from stock into outfile '/srv/stock.csv'", /cannot write a file/],
  ['execute immediate :sql', /cannot begin with "execute"/],
])('on MySQL, %s is refused', (sql, message) => {
  expect(parseStatement(sql, 'mysql')).toEqual({
    problem: { en: expect.stringMatching(message), de: expect.any(String) },
  });
});

test('a contract requires each parameter that `input` leaves out, and holds no login', () => {
  const input = { properties: { note: { type: 'string' } } };
  const [contract] = contractsOf(valueOf(compile({ sql: 'insert into a values (:sku, :note)', input })));
  expect(contract?.input).toMatchObject({ required: ['sku'], additionalProperties: false });
  expect(contract?.endpoint).toMatchObject({ address: 'postgres://db.example:5432/erp' });
  expect(JSON.stringify(contract)).not.toMatch(/clerk|secret/);
});

test('a URL is read as people write it', () => {
  expect(parseDatabaseUrl('mariadb://a%40b:p@ss:wörd@[::1]/erp?ssl-mode=REQUIRED')).toMatchObject({
    dialect: 'mysql',
    host: '::1',
    port: 3306,
    user: 'a@b',
    password: 'p@ss:wörd',
    sslMode: 'require',
  });
});

test.each([
  'https://clerk:secret@db.example/erp',
  'postgres://clerk:secret@db.example',
  'postgres://clerk:12/secret@db.example/erp',
  'postgres://clerk:secret#1@db.example/erp',
  'postgres://clerk:secret%@db.example/erp',
  'postgres://clerk:secret@db.example/erp?host=other.example',
  'postgres://clerk:secret@%2Ffolder/erp',
  '${WAREHOUSE_URL}',
])('the URL %s is refused without being quoted', (url) => {
  const compiled = compile({ sql: 'select 1' }, url);
  expect(compiled).toMatchObject({ problems: [{ path: 'database.url' }] });
  expect(JSON.stringify(compiled)).not.toContain('secret');
});

test('statements can be checked without the URL, in either dialect', () => {
  const tools = { it: { sql: "select 'it\\'s', :sku" } };
  expect(compileIntegration(withStandInUrl({ key: 'db', database: { url: '${URL}' }, tools })).ok).toBe(true);
});

test('a database gets 10 connections, and the next call waits until one has closed', async () => {
  const sockets: Socket[] = [];
  const connect = () => Promise.resolve(sockets[sockets.push(new Socket()) - 1]);
  const target = { user: 'clerk', address: 'postgres://db.example:5432/erp', http: { connect } };
  const links = Array.from({ length: 11 }, () => Link.open(target as unknown as Target));
  await Promise.all(links.slice(0, 10));
  await nextTurn();
  expect(sockets).toHaveLength(10);
  sockets[0]?.destroy();
  await links[10];
  expect(sockets).toHaveLength(11);
});

test('TLS is verified by default, except within a private network', () => {
  expect(tlsOptionsFor({}, '203.0.113.7')).toMatchObject({ rejectUnauthorized: true });
  expect(tlsOptionsFor({}, '192.168.1.7')).toBeUndefined();
});

test.each([
  ['19.90', 19.9],
  ['100', 100],
  ['100.00', 100],
  ['0.00', 0],
  ['-0.00000010', -1e-7],
  ['9007199254740993.00', 9007199254740993n],
  ['0.12345678901234567890', '0.12345678901234567890'],
  ['NaN', 'NaN'],
])('the decimal %s keeps its value', (text, value) => {
  expect(readDecimal(text)).toEqual(value);
});
