import type { Service } from '../support/service.ts';

/** The parts of a protobuf message that have this field number and a length. */
function fieldsOf(message: Buffer, wanted: number): Buffer[] {
  let at = 0;
  const varint = (): number => {
    const byte = message.readUInt8(at++);
    return byte < 128 ? byte : byte - 128 + 128 * varint();
  };
  const found = [];
  while (at < message.length) {
    const tag = varint();
    const type = tag & 7;
    if (type === 0) varint();
    const length = type === 2 ? varint() : type === 1 ? 8 : type === 5 ? 4 : 0;
    if (type === 2 && tag >> 3 === wanted) found.push(message.subarray(at, at + length));
    at += length;
  }
  return found;
}

const along = (message: Buffer, ...path: number[]) =>
  path.reduce((parts, field) => parts.flatMap((part) => fieldsOf(part, field)), [message]);

/** What a service has received as an OTLP collector. The numbers are those of OTLP's trace.proto. */
export function spansAt(collector: Service) {
  const spans = collector.received('/v1/traces').flatMap(({ bytes }) => along(bytes, 1, 2, 2));
  return spans.map((span) => ({
    trace: along(span, 1)[0]?.toString('hex'),
    id: along(span, 2)[0]?.toString('hex'),
    parent: along(span, 4)[0]?.toString('hex'),
    name: String(along(span, 5)[0]),
    texts: Object.fromEntries(
      along(span, 9).map((pair) => [String(along(pair, 1)[0]), along(pair, 2, 1)[0]?.toString()]),
    ),
  }));
}
