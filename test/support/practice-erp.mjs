// A service for trying the examples that use examples/erp.yaml. It keeps all in memory, and prints each change.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { answerAboutStaff } from './practice-erp-staff.mjs';

const port = Number(process.argv[2] ?? 4790);
const suppliers = [{ id: 'S-100', name: 'Example Office Supplies GmbH', country: 'DE' }];
const costCentres = [
  { id: '4100', name: 'Purchasing', owner: 'purchasing@example.com' },
  { id: '4200', name: 'Marketing', owner: 'marketing@example.com' },
];
const invoices = [];
const overdue = Array.from({ length: 80 }, (_, index) => ({
  customer: `C-${1001 + index}`,
  due: 110 + 10 * index,
}));
const reminders = [];

async function answer(request) {
  const { pathname, searchParams } = new URL(request.url, 'http://localhost');
  const costCentre = costCentres.find(({ id }) => pathname === `/cost-centres/${id}`);
  if (costCentre && request.method === 'GET') return [200, costCentre];
  switch (`${request.method} ${pathname}`) {
    case 'GET /suppliers': {
      const wanted = (searchParams.get('name') ?? '').toLowerCase();
      return [200, { items: suppliers.filter(({ name }) => name.toLowerCase().includes(wanted)) }];
    }
    case 'GET /invoices':
      return [
        200,
        {
          items: invoices.filter((invoice) =>
            [...searchParams].every(([key, value]) => invoice[key] === value),
          ),
        },
      ];
    case 'POST /invoices': {
      const values = await json(request);
      const invoice = { id: `B-${invoices.length + 1}`, ...values };
      invoices.push(invoice);
      console.log('Booked', JSON.stringify(invoice));
      return [201, invoice];
    }
    case 'GET /overdue': {
      const reminded = new Set(reminders.map(({ customer }) => customer));
      return [200, { items: overdue.filter(({ customer }) => !reminded.has(customer)) }];
    }
    case 'GET /reminders': {
      const fits = (reminder) => [...searchParams].every(([key, value]) => String(reminder[key]) === value);
      return [200, { items: reminders.filter(fits) }];
    }
    case 'POST /reminders': {
      const values = await json(request);
      const reminder = { id: `M-${reminders.length + 1}`, ...values };
      reminders.push(reminder);
      console.log('Reminded', JSON.stringify(reminder));
      return [201, reminder];
    }
    default:
      return (await answerAboutStaff(request, pathname)) ?? [404, { error: 'No such route' }];
  }
}

createServer(async (request, response) => {
  const [status, body] = await answer(request).catch(() => [400, { error: 'The body is not JSON' }]);
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
}).listen(port, '127.0.0.1', () => console.log(`The practice ERP listens on http://127.0.0.1:${port}`));
