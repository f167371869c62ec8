import { expect, test } from '@jest/globals';
import { ValueError } from '../../compiler/errors.ts';
import { namesUsedBy } from '../../compiler/templates/references.ts';
import { render, renderFill, renderToolInput } from '../../compiler/templates/render.ts';
import type { Json } from '../../schemas/json.ts';
import { worded } from '../support/languages.ts';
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
    blank_text: ' ',
    rows: [
      { 'Order No': '10', due: '3.4.2027', paid: 'yes' },
      { 'Order No': '9', due: '25.12.2026' },
    ],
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
  ['{% if absent %}a{% elsif unread.x == 1 or absent and absent < 5 %}b{% else %}c{% endif %}', 'c'],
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
  ['{{ 20270403 | date: "%F" }}', '2027-04-03'],
  ['{{ "20270403" | date: "%F", "America/Los_Angeles" }}', '2027-04-03'],
  ['{% if absent == nil or absent > 5 %}guarded{% endif %}', 'guarded'],
  ['{% if soon != "soon" and soon > 5 %}high{% else %}guarded{% endif %}', 'guarded'],
  ['{% if absent %}{% if absent > 5 %}high{% endif %}{% endif %}', ''],
  ['{{ absent > 5 | default: false }}', false],
  ['{{ "200" > "1000" }}', false],
  ['{{ "3.4.2027" > "25.12.2026" }}', true],
  ['{{ "2027-04-03T10:00:00+05:00" < "2027-04-03T09:00:00Z" }}', true],
  ['{{ "b" > "a" }}', true],
  ['{{ typed == 1428.5 }}', true],
  ['{{ soon == 0 }}', false],
  ['{{ "007" == "7" }}', false],
  ['{{ "nullable" contains absent }}', false],
  ['{{ id contains "890" }}', true],
  ['{% case "2" %}{% when 1 %}one{% when 3, 2 %}two{% endcase %}', 'two'],
  ['{% case nothing %}{% when 0 %}zero{% when nil %}none{% endcase %}', 'none'],
  ['{{ "10,9,100" | split: "," | sort }}', ['9', '10', '100']],
  ['{{ "b;1.428,50;a;200" | split: ";" | sort }}', ['200', '1.428,50', 'a', 'b']],
  ['{{ "Zebra,Äpfel,a10,a9" | split: "," | sort_natural }}', ['a9', 'a10', 'Äpfel', 'Zebra']],
  ['{{ rows | sort: "due" | map: "Order No" }}', ['9', '10']],
  ['{{ items | sort: "name" | map: "price" }}', [0.1, '0,20']],
  ['{{ rows | where: "Order No", 9 | map: "due" }}', ['25.12.2026']],
  ['{{ rows | where_exp: "r", "r.paid" | size }}', 1],
  ['{{ rows | reject_exp: "r", "r.paid" | size }}', 1],
  ['{{ rows | has_exp: "r", "r.cancelled" }}', false],
  ['{{ rows | find_index_exp: "r", "r.paid == nil" }}', 1],
  ['{{ id | where_exp: "n", "n == 12345678901234567891" | size }}', 1],
  ['{{ rows | group_by: "paid" | map: "name" }}', ['yes', null]],
  ['{{ rows | json | split: "never" | concat: rows | concat: rows | uniq | size }}', 3],
  ['{{ "abcdef" | slice: "1", "2" }}', 'bc'],
  ['{{ " a  b " | split: " " }}', ['a', 'b']],
  ['{{ "a😀" | last }}', '😀'],
  ['{{ "5 €" | money }}', '5,00\u00a0€'],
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
  ['{% if unread > 1000 %}high{% endif %}', '"unread" has no value: The letterhead is unreadable.'],
  ['{% unless absent <= 1000 %}high{% endunless %}', '"absent" has no value.'],
  ['{% if no %}{% elsif 1000 < absent %}high{% endif %}', '"absent" has no value.'],
  ['{% if not absent > 1000 %}low{% endif %}', '"absent" has no value.'],
  ['{% if no or absent > 1000 %}high{% endif %}', '"absent" has no value.'],
  ['{% assign high = absent > 1000 %}{% if high %}high{% endif %}', '"absent" has no value.'],
  ['{% if nothing > 1000 %}high{% endif %}', '"nothing" has no value'],
  ['{% if blank_text < "2027-01-01" %}early{% endif %}', '"blank_text" has no value'],
  ['{% case absent %}{% when 1 %}one{% endcase %}', '"absent" has no value.'],
  ['{% case true %}{% when zero > 5 %}high{% endcase %}', '"when" takes only values'],
  ['{{ items | where_exp: "i", "i.weight > 5" }}', '"i.weight" has no value.'],
  ['{{ items | find_exp: "i", "i.weight > 5" }}', '"i.weight" has no value.'],
  ['{{ "200" > "1,000" }}', 'has two readings'],
  ['{{ day < soon }}', '"soon" is not a date'],
  ['{{ items > "a" }}', 'a list has no order'],
  ['{{ 20271399 | date }}', 'is not in the calendar'],
  ['{{ 3042027 | date }}', 'is not a date'],
  ['{{ 202704031200 | date }}', 'is not a date'],
  ['{{ 1806710400000 | date }}', 'Divide milliseconds by 1000'],
  ['{{ day | date: "dd.MM.yyyy" }}', 'is not a date format'],
  ['{{ day | date: "%3N" }}', 'is not part of a date format'],
  ['{{ "200;1.428" | split: ";" | sort }}', 'has two readings'],
  ['{{ soon | split: "," | push: 5 | sort }}', '"soon" is not a number'],
  ['{{ items | sort }}', 'Name the property to sort by'],
  ['{{ items | sort: "prise" }}', 'no item has "prise"'],
  ['{{ items | map: "name" | join: ", " }}', '"join" met a null'],
  ['{{ "Dear " | append: nothing }}', '"append" met a null'],
  ['{{ nothing | first }}', 'has no value'],
  ['{{ 12345 | size }}', 'has no size'],
  ['{{ "$5" | money }}', 'is not in EUR'],
  ['{{ "/w==" | base64_decode }}', 'not UTF-8'],
  ['{% for i in (1..soon) %}x{% endfor %}', 'a range needs a whole number'],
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
  expect(worded(renderFill('No. {{ result.a.b }}', answered))).toEqual({
    noValue: '"result.a.b" has no value.',
  });
  expect(worded(renderFill('{{ approval.by }}', answered))).toEqual({ noValue: '"approval" has no value.' });
  expect(worded(renderFill('{{ result.items | first }}', answered))).toEqual({
    noValue: '"result.items | first" has no value: "first" found nothing.',
  });
  expect(() => renderFill('{{ absent }}', answered)).toThrow(ValueError);
});

test('a text of 20 MB passes through filters', () => {
  const large = scopeOf({ text: 'x'.repeat(20_000_000) });
  expect(render('> {{ text | upcase | append: "!" }}', large)).toHaveLength(20_000_003);
});

test('naming a large value many times is refused before anyone has to store it', () => {
  const large = scopeOf({ text: 'x'.repeat(1_000_000) });
  expect(() => render(Array(100).fill('{{ text }}'), large)).toThrow('limit of 64 MiB');
});

test('the names of a template are its fields, not its own variables', () => {
  const template = {
    a: '{% assign x = a[b] %}{{ x }}{% for i in c limit: d %}{{ i | plus: e.f }}{% endfor %}',
    g: ['{{ g | where_exp: "i", "i > h" }}', 'plain'],
  };
  expect(namesUsedBy(template)).toEqual(['a', 'b', 'c', 'd', 'e', 'g', 'h']);
});
