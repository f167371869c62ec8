import { expect, test } from '@jest/globals';
import { ValueError } from '../../compiler/errors.ts';
import { namesUsedBy } from '../../compiler/templates/references.ts';
import { render, renderFill, renderToolInput } from '../../compiler/templates/render.ts';
import type { Json } from '../../schemas/json.ts';
import { scopeOf } from './support.ts';

const scope = scopeOf(
  {
    id: 12345678901234567891n,
    typed: '1.428,50',
    soon: 'soon',
    zero: 0,
    no: false,
    nothing: null,
    größe: 'L',
    braces: '{{ id }}',
    day: '2027-03-28',
    items: [{ price: 0.1, name: 'a' }, { price: '0,20' }],
    file: { id: 'f1', name: 'März.pdf', type: 'application/pdf', size: 3 },
    html: '<b>"A" & B</b>\nC',
  },
  { timezone: 'Europe/Berlin', locale: 'de-DE' },
);

test.each<[string, Json | undefined]>([
  ['{{ id }}', 12345678901234567891n],
  ['#{{ id }}', '#12345678901234567891'],
  ['{{ id | plus: 1 }}', 12345678901234567892n],
  ['{{ id | divided_by: 100 | times: 100 }}', 12345678901234567891n],
  ['{{ 12345678901234567891 | minus: id }}', 0],
  ['{{ id | json }}', '12345678901234567891'],
  ['{{ 0.1 | plus: 0.2 }}', 0.3],
  ['{{ 1.005 | round: 2 }}', 1.01],
  ['{{ 10 | divided_by: 3 | times: 3 | floor }}', 10],
  ['= {{ 10 | divided_by: 3 }}', '= 3.3333333333333335'],
  ['{{ -1 | modulo: 3 }}', 2],
  ['{{ typed | times: 2 }}', 2857],
  ['{{ items | sum: "price" }}', 0.3],
  ['{{ typed | money }}', '1.428,50\u00a0€'],
  ['{{ id | money: "usd" }}', '12.345.678.901.234.567.891,00\u00a0$'],
  ['{{ nothing }}', null],
  ['{{ größe }}', 'L'],
  ['{{ braces }}', '{{ id }}'],
  ['{{ zero | default: 1 }}', 0],
  ['{{ no | default: true }}', false],
  ['{{ nothing | default: "x" }}', 'x'],
  ['{{ unread | times: 2 | default: 0 }}', 0],
  ['{{ nothing.deep | default: absent | default: "x" }}', 'x'],
  ['{{ absent | default: nil }}', undefined],
  ['{{ absent | default: nil | times: 100 }}', undefined],
  ['a{{ absent | default: nil }}b', 'ab'],
  ['{% if absent %}a{% elsif unread.x == 1 or absent < 5 %}b{% else %}c{% endif %}', 'c'],
  ['{% unless size %}none{% endunless %}', 'none'],
  ['{% if typed > 1000 %}high{% endif %}', 'high'],
  ['{% if absent == blank %}blank{% endif %}', 'blank'],
  ['{% assign n = typed | plus: 0.5 %}{% if n == 1429 %}{{ n }}{% endif %}', '1429'],
  ['{% for item in items %}{{ forloop.index }}{{ item.name | default: "-" }}{% endfor %}', '1a2-'],
  ['{{ items | map: "name" }}', ['a', null]],
  ['{{ items | where_exp: "i", "i.price == 0.1 and no == false" | size }}', 1],
  ['{{ items | where: "name", "a" | first }}', { price: 0.1, name: 'a' }],
  ['See {{ file }}: {{ items[0] }}', 'See März.pdf: {"price":0.1,"name":"a"}'],
  ['{{ "See " | append: file }}', 'See März.pdf'],
  ['{{ items[1] | json: 2 }}', '{\n  "price": "0,20"\n}'],
  ['{{ "now" | date: "%d.%m.%Y %H:%M %:z" }}', '28.03.2027 00:30 +01:00'],
  ['{{ "now" | date: "%s" | plus: 7200 | date: "%H:%M" }}', '03:30'],
  ['{{ day | date: "%A, %-d. %B %Y" }}', 'Sonntag, 28. März 2027'],
  ['{{ day | date: "%F", "America/Los_Angeles" }}', '2027-03-28'],
  ['{{ day | date }}', '28.03.2027'],
])('%s', (template, expected) => {
  expect(render(template, scope)).toEqual(expected);
});

test.each([
  ['Info: {{ summary }}', '"summary" has no value.'],
  ['{{ unread | upcase }}', '"unread" has no value: The letterhead is unreadable.'],
  ['{{ zero | plus: absent }}', '"absent" has no value.'],
  ['{% for x in absent %}{{ x }}{% endfor %}', '"absent" has no value.'],
  ['{% assign x = absent %}{{ x }}', '"absent" has no value.'],
  ['{{ file.constructor }}', '"file.constructor" has no value.'],
  ['{{ size }}', '"size" has no value.'],
  ['Sum: {{ soon | plus: 1 }}', 'In {{ soon | plus: 1 }}, "soon" is not a number'],
  ['{{ nothing | plus: 1 }}', 'null is not a number'],
  ['{{ 1 | divided_by: zero }}', 'divides by zero'],
  ['{{ id | plus: 0.5 }}', 'more digits'],
  ['{{ soon | date: "%F" }}', '"soon" is not a date'],
  ['{% for i in (1..999999999) %}x{% endfor %}', 'too much work'],
])('%s fails the step and says why', (template, message) => {
  expect(() => render(template, scope)).toThrow(ValueError);
  expect(() => render(template, scope)).toThrow(message);
});

test('keys and items without a value can be left out', () => {
  const left = '{{ absent | default: nil }}';
  expect(render({ a: left, b: [1, left, null], c: { d: '{{ no }}' } }, scope)).toStrictEqual({
    b: [1, null],
    c: { d: false },
  });
});

test('values are escaped once, and only in HTML inputs', () => {
  const schema = { properties: { body: { contentMediaType: 'text/html' } } };
  const body = (template: string) => renderToolInput({ body: template }, schema, scope).body;
  const escaped = '&lt;b&gt;&quot;A&quot; &amp; B&lt;/b&gt;\nC';
  expect(renderToolInput({ subject: '{{ html }}' }, schema, scope)).toEqual({ subject: '<b>"A" & B</b>\nC' });
  expect(body('<p>{{ html }}</p>')).toBe(`<p>${escaped}</p>`);
  for (const template of ['{{ html }}', '{{ html | escape }}', '{% echo html %}', '{% cycle html, 1 %}']) {
    expect(body(template)).toBe(escaped);
  }
  expect(body('{{ html | newline_to_br }}')).toBe(escaped.replace('\n', '<br />\n'));
  expect(body('{{ html | raw }}')).toBe('<b>"A" & B</b>\nC');
});

test('what an answer lacks is no value, but a missing field still fails', () => {
  const answered = scopeOf({}, { extra: { result: { id: 7, items: [] } } });
  expect(renderFill('{{ result.id }}', answered)).toEqual({ value: 7 });
  expect(renderFill('No. {{ result.a.b }}', answered)).toEqual({ noValue: '"result.a.b" has no value.' });
  expect(renderFill('{{ approval.by }}', answered)).toEqual({ noValue: '"approval" has no value.' });
  expect(renderFill('{{ result.items | first }}', answered)).toEqual({
    noValue: '"result.items | first" has no value: "first" found nothing.',
  });
  expect(() => renderFill('{{ absent }}', answered)).toThrow(ValueError);
});

test('a text of 20 MB passes through filters', () => {
  const large = scopeOf({ text: 'x'.repeat(20_000_000) });
  expect(render('> {{ text | upcase | append: "!" }}', large)).toHaveLength(20_000_003);
});

test('the names of a template are its fields, not its own variables', () => {
  const template = {
    a: '{% assign x = a[b] %}{{ x }}{% for i in c limit: d %}{{ i | plus: e.f }}{% endfor %}',
    g: ['{{ g | where_exp: "i", "i > h" }}', 'plain'],
  };
  expect(namesUsedBy(template)).toEqual(['a', 'b', 'c', 'd', 'e', 'g', 'h']);
});
