import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type Scalar, type YAMLMap } from 'yaml';
import { isJsonObject, isNestedDeeperThan, parseNumber, type Json } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import type { Path } from '../../schemas/problems.ts';
import { unquotedTemplate } from './syntax.ts';

interface Flaw {
  path: Path;
  offset: number;
  message: Phrase;
}

const tooDeep = phrase(
  `is nested deeper than ${limits.nestingDepth} levels. Flatten it`,
  `ist tiefer als ${limits.nestingDepth} Ebenen verschachtelt. Verwenden Sie weniger Ebenen`,
);

/** Turns parsed YAML into `Json`, noting all that JSON cannot hold. */
export class Converter {
  readonly flaws: Flaw[] = [];
  private readonly anchors = new Map<string, { value: Json; size: number }>();
  /** The characters that aliases have added. */
  private repeated = 0;

  constructor(private readonly text: string) {}

  convert(node: ParsedNode | null, path: Path): Json {
    if (node === null) return null;
    if (isAlias(node)) return this.alias(node, node.source, path);
    const repeatedBefore = this.repeated;
    const value = this.content(node, path);
    const size = node.range[1] - node.range[0] + this.repeated - repeatedBefore;
    if (node.anchor) this.anchors.set(node.anchor, { value, size });
    return value;
  }

  private flaw(node: ParsedNode, path: Path, message: Phrase): null {
    this.flaws.push({ path, offset: node.range[0], message });
    return null;
  }

  private content(node: ParsedNode, path: Path): Json {
    if (isScalar(node)) return this.scalar(node, path);
    if (path.length >= limits.nestingDepth) return this.flaw(node, path, tooDeep);
    if (isSeq<ParsedNode>(node)) return node.items.map((item, index) => this.convert(item, [...path, index]));
    return isMap(node) ? this.map(node, path) : null;
  }

  private alias(node: ParsedNode, name: string, path: Path): Json {
    const anchor = this.anchors.get(name);
    if (!anchor) {
      return this.flaw(
        node,
        path,
        phrase(
          'begins with "*", but no anchor of that name ends above. If it is text, put it in quotes',
          'beginnt mit „*“, aber weiter oben endet kein Anker dieses Namens. Wenn es Text ist, setzen Sie ihn in Anführungszeichen',
        ),
      );
    }
    if (this.repeated > limits.definitionBytes) return null;
    this.repeated += anchor.size;
    if (this.repeated > limits.definitionBytes) {
      return this.flaw(
        node,
        path,
        phrase(
          'the aliases expand to more than a definition may hold. Use fewer of them',
          'die Aliasse ergeben mehr, als eine Definition enthalten darf. Verwenden Sie weniger davon',
        ),
      );
    }
    const isTooDeep = isNestedDeeperThan(anchor.value, limits.nestingDepth - path.length);
    return isTooDeep ? this.flaw(node, path, tooDeep) : anchor.value;
  }

  private scalar(node: Scalar.Parsed, path: Path): Json {
    const { value, source } = node;
    // A postcode such as 01067 or a phone number such as +4930123456 would change as a number.
    if (typeof value === 'bigint')
      return /^(0\d+|\+\d{7,})$/.test(source) ? source : parseNumber(String(value));
    if (typeof value === 'number' && !Number.isFinite(value)) {
      return this.flaw(
        node,
        path,
        phrase(
          'is not a finite number. If it is text, put it in quotes',
          'ist keine endliche Zahl. Wenn es Text ist, setzen Sie ihn in Anführungszeichen',
        ),
      );
    }
    return value as Json;
  }

  private map(node: YAMLMap.Parsed, path: Path): Json {
    const [start] = node.range;
    if (node.flow && this.text.startsWith('{{', start)) return this.flaw(node, path, unquotedTemplate);
    const entries = new Map<string, Json>();
    const merged: Json[] = [];
    for (const { key, value } of node.items) {
      if (!isScalar(key))
        this.flaw(
          node,
          path,
          phrase(
            'has a key that is not text. Put the key in quotes',
            'hat einen Schlüssel, der kein Text ist. Setzen Sie ihn in Anführungszeichen',
          ),
        );
      else if (key.source === '<<' && key.type === 'PLAIN')
        merged.push(...[this.convert(value, path)].flat());
      else if (entries.has(key.source))
        this.flaw(
          key,
          [...path, key.source],
          phrase(
            'is given twice. Remove one of them',
            'ist zweimal angegeben. Entfernen Sie eine der Angaben',
          ),
        );
      else entries.set(key.source, this.convert(value, [...path, key.source]));
    }
    if (!merged.every(isJsonObject))
      this.flaw(
        node,
        path,
        phrase('can merge only objects with "<<"', 'kann mit „<<“ nur Objekte zusammenführen'),
      );
    for (const [key, value] of merged.filter(isJsonObject).flatMap((source) => Object.entries(source))) {
      if (!entries.has(key)) entries.set(key, value);
    }
    return Object.fromEntries(entries);
  }
}
