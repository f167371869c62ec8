import { isJsonObject, stringifyJson, textOrJson, type Json, type JsonObject } from '../../schemas/json.ts';

export const code = (text: string): string => `\`${text}\``;

const objectOf = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
const listOf = (value: Json | undefined): Json[] => [value ?? []].flat();

function typeOf(schema: JsonObject): string {
  const alternatives = listOf(schema.anyOf ?? schema.oneOf).map((one) => typeOf(objectOf(one)));
  if (alternatives.length) return [...new Set(alternatives)].join(' or ');
  const values = listOf(schema.enum ?? schema.const);
  if (values.length) return values.map((value) => code(textOrJson(value))).join(', ');
  if (schema.type === 'array') return `list of ${typeOf(objectOf(schema.items))}`;
  return listOf(schema.format ?? schema.type ?? 'any')
    .map(textOrJson)
    .join(' or ');
}

function rowsOf({ properties, required }: JsonObject, prefix: string): string[][] {
  return Object.entries(objectOf(properties)).flatMap(([name, value]) => {
    const schema = objectOf(value);
    const meaning = [
      textOrJson(schema.description ?? ''),
      schema.default === undefined ? '' : `By default ${code(stringifyJson(schema.default))}.`,
    ];
    return [
      [
        code(prefix + name + (listOf(required).includes(name) ? '' : '?')),
        typeOf(schema),
        meaning.join(' ').trim(),
      ],
      ...rowsOf(schema, `${prefix}${name}.`),
      ...rowsOf(objectOf(schema.items), `${prefix}${name}[].`),
    ];
  });
}

/** The properties of a JSON Schema as a Markdown table. Empty if it has none. */
export function schemaTable(title: string, schema: JsonObject): string {
  const rows = rowsOf(schema, '');
  if (rows.length === 0) return '';
  return [[title, 'Type', 'Meaning'], ['---', '---', '---'], ...rows]
    .map(
      (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replaceAll('\n', ' ')).join(' | ')} |`,
    )
    .join('\n');
}
