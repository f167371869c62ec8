# The examples in German: each line of their texts, and what replaces it. A line that several examples share stands
# under the first. One that repeats itself is the same in German, or is a value that a program reads.

# dunning.yaml
Dunning: Mahnlauf
Reminds every overdue customer, and sends the next level to those who do not pay within 14 days.: Mahnt alle säumigen Kunden und schickt die nächste Stufe an die, die nicht binnen 14 Tagen zahlen.
Find overdue customers: Säumige Kunden suchen
Remind each: Jeden mahnen
Report: Bericht
Dunning for one customer: Mahnung an einen Kunden
Sends one reminder, and waits up to 14 days for the payment.: Verschickt eine Mahnung und wartet bis zu 14 Tage auf die Zahlung.
'Dunning for {{ customer }}': 'Mahnung an {{ customer }}'
Customer number: Kundennummer
Amount due: Offener Betrag
Send the reminder: Mahnung verschicken
Wait for the payment: Auf die Zahlung warten
Paid: Bezahlt
'{{ customer }} has paid {{ payment.amount | default: due | money }}': '{{ customer }} hat {{ payment.amount | default: due | money }} bezahlt'
Send the next level: Nächste Mahnstufe verschicken
Not paid: Nicht bezahlt
'{{ customer }} has not paid, and got the second reminder': '{{ customer }} hat nicht bezahlt und die zweite Mahnung erhalten'

# erp.yaml
Our ERP: Unser ERP
Find supplier: Lieferant suchen
Look up cost centre: Kostenstelle nachschlagen
Find invoice: Rechnung suchen
Book invoice: Rechnung buchen
List overdue customers: Säumige Kunden auflisten
Find reminder: Mahnung suchen
Send reminder: Mahnung senden
Create account: Konto anlegen
Close account: Konto schließen
Order laptop: Laptop bestellen
Cancel laptop: Laptop stornieren
Book training: Schulung buchen
Cancel training: Schulung stornieren
Register employee: Person im Personalstamm anlegen
Open ticket: Ticket eröffnen
Searches suppliers by name.: Sucht Lieferanten nach ihrem Namen.
Gives a cost centre with the email of its owner.: Liefert eine Kostenstelle mit der E-Mail-Adresse der verantwortlichen Person.
Finds the invoices of a supplier by number.: Sucht die Rechnungen eines Lieferanten nach ihrer Nummer.
Books an invoice.: Bucht eine Rechnung.
Lists the customers who are overdue and have had no reminder, each with the amount that is due.: Listet die säumigen Kunden, die noch nicht gemahnt wurden, jeweils mit dem offenen Betrag.
Finds the reminders of a customer by level.: Sucht die Mahnungen eines Kunden nach ihrer Stufe.
Sends a customer a reminder of this dunning level.: Schickt einem Kunden eine Mahnung dieser Stufe.
Creates the account of a new colleague.: Legt das Konto für eine neue Kollegin oder einen neuen Kollegen an.
Closes an account.: Schließt ein Konto.
Orders a laptop.: Bestellt einen Laptop.
Cancels the order of a laptop.: Storniert die Bestellung eines Laptops.
Books a seat in a course.: Bucht einen Platz in einem Kurs.
Gives a seat in a course back.: Gibt einen Platz in einem Kurs zurück.
Registers an employee. It refuses a name that is registered already.: Trägt eine Person in die Personalliste ein. Ein bereits eingetragener Name wird abgelehnt.
Opens a ticket for IT.: Eröffnet ein Ticket für die IT.

# invoice-approval.yaml
Invoice approval: Rechnungsfreigabe
Books an invoice once its cost centre's owner has approved it, and above 10,000 euros Finance too.: Bucht eine Rechnung, sobald die Kostenstelle sie freigegeben hat, über 10.000 Euro auch die Finanzabteilung.
'Invoice {{ number }} from {{ supplier }}': 'Rechnung {{ number }} von {{ supplier }}'
Supplier: Lieferant
Invoice number: Rechnungsnummer
Amount in euros: Betrag in Euro
Cost centre: Kostenstelle
Invoice: Rechnung
Find the cost centre's owner: Verantwortliche der Kostenstelle suchen
Book the invoice: Rechnung buchen
'Invoice {{ number }} from {{ supplier }} over {{ input.amount | money }}': 'Rechnung {{ number }} von {{ supplier }} über {{ input.amount | money }}'
"Booked {{ booked | money }} as {{ booking }}, approved by {{ approved_by | join: ' and ' }}.": '{{ booked | money }} als {{ booking }} gebucht, freigegeben von {{ approved_by | join: " und " }}.'

# invoice-batch.yaml
Invoice batch: Rechnungsstapel
Registers a list of invoices. One that is wrong, or waits for approval, holds up no other.: Erfasst eine Liste von Rechnungen. Ist eine fehlerhaft oder wartet auf Freigabe, hält sie keine andere auf.
'{{ invoices | size }} invoices': '{{ invoices | size }} Rechnungen'
Invoices, each with supplier, number and amount: Rechnungen, jeweils mit supplier, number und amount
Register each: Jede erfassen

# invoice-booking.yaml
Invoice booking: Rechnungsbuchung
Books an invoice once a person agrees with its cost centre, in at most three reviews.: Bucht eine Rechnung, sobald jemand ihrer Kostenstelle zustimmt, nach höchstens drei Prüfungen.
Gross amount in euros: Bruttobetrag in Euro
Received: Eingegangen
In review: In Prüfung
Can it be reworked?: Lässt sie sich nachbessern?
In rework: In Nachbesserung
Is it new?: Ist sie neu?
Booked: Gebucht
'Booked {{ number }} on {{ booked_on }} in review {{ review }}': '{{ number }} in Prüfung {{ review }} auf {{ booked_on }} gebucht'
Second copy: Dublette
'{{ number }} was already booked on {{ booked_on }}': '{{ number }} war bereits auf {{ booked_on }} gebucht'
Returned: Zurückgeschickt
'{{ number }} goes back to {{ supplier }}': '{{ number }} geht zurück an {{ supplier }}'

# invoice-inbox.yaml
Invoice inbox: Rechnungseingang
Notes an invoice for payment, with its lines and IBAN. An electronic one is read without a model.: Merkt eine Rechnung mit Positionen und IBAN zur Zahlung vor. Eine E-Rechnung wird ohne Modell gelesen.
Read an electronic invoice: E-Rechnung lesen
Was it an electronic invoice?: War es eine E-Rechnung?
Tell the approver: Hinweis für die Freigabe
It is no electronic invoice. A model has read it, and its sums were not checked.: Das ist keine E-Rechnung. Ein Modell hat sie gelesen, und ihre Summen wurden nicht geprüft.
Read any other invoice: Andere Rechnung lesen
Read the invoice. Copy each value as it stands there, and give every line.: Lies die Rechnung. Übernimm jeden Wert so, wie er dort steht, und gib jede Position an.
invoice: invoice
credit_note: credit_note
self_billed: self_billed
other: other
'The buyer writes a self-billed invoice. A reminder, a quote or a pro forma invoice is "other".': 'Eine Gutschrift im Sinne von "self_billed" stellt der Käufer aus. Eine Mahnung, ein Angebot oder eine Pro-forma-Rechnung ist "other".'
The amount that is still open, with tax. 0 if it is paid.: Der noch offene Betrag mit Steuer. 0, wenn er bezahlt ist.
Its code, such as EUR.: Ihr Kürzel, etwa EUR.
The supplier's account.: Das Konto des Lieferanten.
What a transfer is to quote, if the invoice says so.: Der Verwendungszweck, falls die Rechnung einen nennt.
Whether the supplier collects the amount.: Ob der Lieferant den Betrag einzieht.
The amount of the line without tax.: Der Betrag der Position ohne Steuer.
Is there something to transfer?: Ist etwas zu überweisen?
Look for the same number: Nach derselben Nummer suchen
Note it for payment: Zur Zahlung vormerken
'Pay {{ number }} from {{ supplier }}? {%- if earlier.size > 0 %} This number was noted before.{% endif %} {%- if problems.size > 0 %} See its problems.{% endif %}': '{{ number }} von {{ supplier }} bezahlen? {%- if earlier.size > 0 %} Diese Nummer wurde schon einmal vorgemerkt.{% endif %} {%- if problems.size > 0 %} Beachten Sie die Hinweise.{% endif %}'
Noted: Vorgemerkt
'{{ number }} from {{ supplier }} {% if is_new %}is{% else %}was already{% endif %} noted for payment': '{{ number }} von {{ supplier }} {% if is_new %}ist{% else %}war bereits{% endif %} zur Zahlung vorgemerkt'
Nothing to transfer: Nichts zu überweisen
"{{ number }} from {{ supplier }} is not noted for payment: {% if type == 'credit_note' or due < 0 %}it is a credit. {%- elsif type == 'self_billed' %}it is self-billed. {%- elsif type == 'other' %}it is no invoice to be paid. {%- elsif due == 0 %}it is paid. {%- else %}it is collected by direct debit.{% endif %} {%- for problem in problems %} {{ problem }}{% endfor %}": "{{ number }} von {{ supplier }} ist nicht zur Zahlung vorgemerkt: {% if type == 'credit_note' or due < 0 %}Es ist eine Gutschrift. {%- elsif type == 'self_billed' %}Der Käufer hat sie selbst ausgestellt. {%- elsif type == 'other' %}Es ist keine zu zahlende Rechnung. {%- elsif due == 0 %}Sie ist bezahlt. {%- else %}Sie wird per Lastschrift eingezogen.{% endif %} {%- for problem in problems %} {{ problem }}{% endfor %}"
Unreadable: Nicht lesbar
No type, supplier, number or amount found: Art, Lieferant, Nummer oder Betrag nicht gefunden
Type: Art
Currency: Währung
IBAN: IBAN
Reference: Verwendungszweck
Direct debit: Lastschrift
Lines: Positionen
Description: Bezeichnung
Quantity: Menge
Net: Netto

# invoice-intake.yaml
Invoice intake: Rechnung lesen und buchen
Reads a supplier invoice and books it in the ERP, once a person has approved the values.: Liest eine Lieferantenrechnung und bucht sie im ERP, sobald jemand die Werte freigegeben hat.
Note: Notiz
Read the invoice: Rechnung lesen
Find the supplier, the invoice number and the gross amount. Look the supplier up, and use its name as the ERP spells it. If neither the invoice nor the note names a cost centre, ask for it.: Finde den Lieferanten, die Rechnungsnummer und den Bruttobetrag. Schlage den Lieferanten nach und schreibe seinen Namen wie das ERP. Nennt weder die Rechnung noch die Notiz eine Kostenstelle, frage danach.
Gross, in euros: Brutto, in Euro
DE: DE
Is there an amount?: Gibt es einen Betrag?
'Booked as {{ booking }}': 'Gebucht als {{ booking }}'
No amount: Kein Betrag
No amount found: Kein Betrag gefunden

# invoice-register.yaml
Invoice register: Rechnungsbuch
Registers a supplier invoice once, and asks first if it is over 1,000 euros.: Erfasst eine Lieferantenrechnung genau einmal und fragt vorher, wenn sie über 1.000 Euro liegt.
Register the invoice: Rechnung erfassen
Registered: Erfasst
'Registered {{ number }} from {{ supplier }} over {{ registered_amount | money }}': '{{ number }} von {{ supplier }} über {{ registered_amount | money }} ist erfasst'
'{{ number }} from {{ supplier }} is already registered, over {{ registered_amount | money }}': '{{ number }} von {{ supplier }} war bereits erfasst, über {{ registered_amount | money }}'

# mail-filing.yaml
Mail filing: E-Mail-Ablage
Saves the attachments of new mail in Drive, sets a reminder, and confirms receipt once you approve.: Speichert die Anhänge neuer E-Mails in Drive, setzt eine Erinnerung und bestätigt nach Ihrer Freigabe den Eingang.
INBOX: INBOX
Is something attached?: Gibt es einen Anhang?
Save each attachment: Jeden Anhang speichern
Set a reminder: Erinnerung setzen
'Check: {{ event.subject }}': 'Prüfen: {{ event.subject }}'
'From {{ event.from }}': 'Von {{ event.from }}'
Confirm receipt: Eingang bestätigen
'We have received {{ event.attachments | map: "name" | join: ", " }}.': 'Wir haben {{ event.attachments | map: "name" | join: ", " }} erhalten.'
Archive the mail: E-Mail archivieren
UNREAD: UNREAD
Save in Drive: In Drive speichern
Upload the file: Datei hochladen
File: Datei

# mail-to-slack.yaml
Announce and confirm invoices: Rechnungen melden und bestätigen
Tells the team about each invoice that comes by mail, and confirms its receipt once you approve.: Meldet dem Team jede Rechnung, die per E-Mail kommt, und bestätigt nach Ihrer Freigabe den Eingang.
Is there anything to confirm?: Gibt es etwas zu bestätigen?
Tell the team: Dem Team melden
'#invoices': '#rechnungen'
"{{ event.from }} sent {{ event.attachments | map: 'name' | join: ', ' }}: {{ event.subject }}": '{{ event.from }} hat {{ event.attachments | map: "name" | join: ", " }} geschickt: {{ event.subject }}'
Confirm the receipt: Eingang bestätigen
Thank you. We have received your invoice.: Vielen Dank. Wir haben Ihre Rechnung erhalten.
'Confirmed to {{ event.replyTo }}': 'Bestätigung an {{ event.replyTo }} geschickt'
Confirmed: Bestätigt
Ignored: Übergangen
No invoice was attached: Es war keine Rechnung angehängt

# onboarding-supervisor.yaml
Onboarding by a supervisor: Onboarding mit einem Supervisor
Prepares the first day of a new colleague.: Bereitet den ersten Tag neuer Mitarbeitender vor.
'Onboarding of {{ name }}': 'Onboarding von {{ name }}'
Full name: Vor- und Nachname
Private email: Private E-Mail-Adresse
First day: Erster Arbeitstag
Role and needs: Rolle und Bedarf
Prepare the first day: Ersten Tag vorbereiten
Create an account, order the hardware that the role needs, and then send a welcome mail that names the login and the first day. Leave out the hardware if the person brings their own.: Lege ein Konto an, bestelle die Hardware, die die Rolle braucht, und schicke dann eine Willkommensmail, die den Anmeldenamen und den ersten Arbeitstag nennt. Bestelle keine Hardware, wenn die Person eigene mitbringt.
'{{ name }} starts on {{ first_day }}. Role and needs: {{ role }}': '{{ name }} fängt am {{ first_day }} an. Rolle und Bedarf: {{ role }}'
Did it come to an end?: Ist alles erledigt?
'The onboarding of {{ name }} is unfinished.': 'Das Onboarding von {{ name }} ist nicht abgeschlossen.'
Create an account: Konto anlegen
'Creates an account. If `is_new` is false, the login was taken and another is needed.': 'Legt ein Konto an. Ist `is_new` false, war der Anmeldename vergeben, und es braucht einen anderen.'
Lower case, as first.last.: In Kleinbuchstaben, als vorname.nachname.
Note it in accounts: In accounts eintragen
Order hardware: Hardware bestellen
Orders a computer. A person approves each order.: Bestellt einen Computer. Jede Bestellung wird von einer Person freigegeben.
laptop: Laptop
workstation: Workstation
tablet: Tablet
Note it in hardware-orders: In hardware-orders eintragen
'Ordered a {{ device }} as {{ entry }}': '{{ device }} bestellt als {{ entry }}'
Welcome mail: Willkommensmail
Sends the welcome mail. A person reads it first.: Verschickt die Willkommensmail. Eine Person liest sie vorher.
Note it in outbox: In outbox eintragen
Welcome: Willkommen
'The mail is in the outbox as {{ entry }}': 'Die E-Mail liegt als {{ entry }} im Postausgang'
Login: Anmeldename
Device: Gerät
Recipient: Empfänger
Message: Nachricht

# onboarding.yaml
Onboarding: Onboarding
Prepares the first day of a new colleague, and takes everything back if that cannot be finished.: Bereitet den ersten Tag neuer Mitarbeitender vor und nimmt alles zurück, wenn das nicht gelingt.
Manager: Führungskraft
A member. Without one, you are asked.: Ein Mitglied. Ohne Angabe werden Sie selbst gefragt.
Ask the manager: Führungskraft fragen
'Equipment and training for {{ name }}': 'Ausstattung und Schulung für {{ name }}'
Laptop: Laptop
small: klein
large: groß
First training: Erste Schulung
safety: Arbeitsschutz
sales: Vertrieb
forklift: Gabelstapler
Create the account: Konto anlegen
Order the laptop: Laptop bestellen
'A large laptop for {{ name }}': 'Ein großer Laptop für {{ name }}'
Book the training: Schulung buchen
Register the employee: In die Personalliste eintragen
Ready: Bereit
'{{ name }} is employee {{ employee_id }}, with the account {{ account_id }} and the laptop order {{ order_id }}.': '{{ name }} hat die Personalnummer {{ employee_id }}, das Konto {{ account_id }} und die Laptop-Bestellung {{ order_id }}.'
Tell IT: IT verständigen
'The onboarding of {{ name }} has failed': 'Das Onboarding von {{ name }} ist fehlgeschlagen'
Give up: Aufgeben
'The onboarding of {{ name }} has failed, and IT has a ticket. {{ failure.message }}': 'Das Onboarding von {{ name }} ist fehlgeschlagen, und die IT hat ein Ticket. {{ failure.message }}'

# order-invoices.yaml
Invoices for orders: Rechnungen zu Bestellungen
Matches each electronic invoice in a shared mailbox with its order, books it once you approve, and files it in SharePoint.: Gleicht jede E-Rechnung in einem gemeinsamen Postfach mit ihrer Bestellung ab, bucht sie nach Ihrer Freigabe und legt sie in SharePoint ab.
Book each invoice: Jede Rechnung buchen
Show the outcome as a category: Ergebnis als Kategorie zeigen
Book an invoice for an order: Rechnung zu einer Bestellung buchen
Is it an electronic invoice?: Ist es eine E-Rechnung?
Match it with its order: Mit der Bestellung abgleichen
Does it fit?: Passt sie?
Fits: Passt
Book it: Buchen
'Book {{ number }} from {{ supplier }} on {{ order }}?': '{{ number }} von {{ supplier }} auf {{ order }} buchen?'
Was it still open?: War sie noch offen?
File it in SharePoint: In SharePoint ablegen
Invoices: Rechnungen
Rejected: Abgelehnt
No match: Passt nicht
Left to a person: Bleibt einer Person überlassen
Check by hand: Von Hand prüfen
Purchasing: Einkauf
Match invoice with order: Rechnung mit Bestellung abgleichen
'${PURCHASING_URL}': '${PURCHASING_URL}'
Says whether an invoice fits its order, and how much of the order is open.: Sagt, ob eine Rechnung zu ihrer Bestellung passt und wie viel von der Bestellung offen ist.
when orders.number is null then 'No such order': when orders.number is null then 'Bestellung unbekannt'
when bookings.id is not null then 'Second copy': when bookings.id is not null then 'Dublette'
"when orders.iban <> :iban then 'Other bank account'": "when orders.iban <> :iban then 'Andere Bankverbindung'"
"when orders.currency <> :currency or orders.net - orders.invoiced < :net then 'Amount differs'": "when orders.currency <> :currency or orders.net - orders.invoiced < :net then 'Betrag weicht ab'"
else 'Fits': else 'Passt'
Books an invoice, and takes its amount off the order.: Bucht eine Rechnung und zieht ihren Betrag von der Bestellung ab.

# order-webhook.yaml
Orders from the shop: Bestellungen aus dem Shop
Keeps each order that the shop reports, once.: Speichert jede Bestellung, die der Shop meldet, genau einmal.
'Order {{ body.id }}': 'Bestellung {{ body.id }}'
Keep the order: Bestellung speichern
Confirm: Bestätigen
'Order {{ body.id }} over {{ body.total | money }} is kept': 'Bestellung {{ body.id }} über {{ body.total | money }} ist gespeichert'

# payment-reminder.yaml
Payment reminder: Zahlungserinnerung
Mails a customer a PDF letter with their open invoices, and the same as a workbook.: Schickt einem Kunden per E-Mail einen PDF-Brief mit seinen offenen Rechnungen, dazu dieselben als Arbeitsmappe.
'Reminder to {{ customer }}': 'Erinnerung an {{ customer }}'
Customer: Kunde
Postal address: Anschrift
Email: E-Mail
Open invoices: Offene Rechnungen
Number: Nummer
Due on: Fällig am
Amount: Betrag
Write the letter: Brief schreiben
'Reminder {{ run.number }}.pdf': 'Zahlungserinnerung {{ run.number }}.pdf'
Example Supplies Ltd: Beispiel Bürobedarf GmbH
'2 Example Road': Beispielweg 2
Dublin 2: '10115 Berlin'
'Example Supplies Ltd · IBAN IE29 AIBK 9311 5212 3456 78': 'Beispiel Bürobedarf GmbH · IBAN DE89 3704 0044 0532 0130 00'
'{{ "now" | date: "%-d %B %Y" }}': '{{ "now" | date: "%d.%m.%Y" }}'
'# Payment reminder': '# Zahlungserinnerung'
'We have not yet received your payment for these invoices:': 'Für diese Rechnungen haben wir noch keine Zahlung erhalten:'
'| Invoice | Due on | Amount |': '| Rechnung | Fällig am | Betrag |'
'| **Total** | | **{{ invoices | map: "amount" | sum | money }}** |': '| **Summe** | | **{{ invoices | map: "amount" | sum | money }}** |'
Please pay within 14 days. If you have paid in the meantime, please ignore this letter.: Bitte zahlen Sie innerhalb von 14 Tagen. Falls Sie inzwischen gezahlt haben, betrachten Sie dieses Schreiben bitte als gegenstandslos.
List the invoices: Rechnungen auflisten
Open invoices.xlsx: Offene Rechnungen.xlsx
Please find our reminder and your open invoices attached.: Im Anhang finden Sie unsere Zahlungserinnerung und Ihre offenen Rechnungen.

# payment-webhook.yaml
Payments from the bank: Zahlungen von der Bank
Passes each payment that the bank reports on to the runs that wait for it, once.: Gibt jede Zahlung, die die Bank meldet, genau einmal an die Läufe weiter, die darauf warten.
'Payment {{ body.id }} from {{ body.customer }}': 'Zahlung {{ body.id }} von {{ body.customer }}'
Report the payment: Zahlung melden
payment: payment

# repair-request.yaml
Request a repair: Reparatur melden
Tell us what is broken, and we will get back to you within two working days.: Sagen Sie uns, was defekt ist. Wir melden uns innerhalb von zwei Werktagen.
'{{ area }}, reported by {{ name }}': '{{ area }}, gemeldet von {{ name }}'
Thank you. We will write to you as soon as we have a date for the repair.: Vielen Dank. Wir schreiben Ihnen, sobald wir einen Termin für die Reparatur haben.
Your name: Ihr Name
Your email address: Ihre E-Mail-Adresse
What is it about?: Worum geht es?
Heating: Heizung
Water: Wasser
Electricity: Strom
Something else: Etwas anderes
What is broken?: Was ist defekt?
Please name the room too.: Bitte nennen Sie auch den Raum.
Since when?: Seit wann?
Photos: Fotos
It cannot wait until tomorrow: Es kann nicht bis morgen warten
I agree that my details are stored to handle this request: Ich bin einverstanden, dass meine Angaben zur Bearbeitung dieser Meldung gespeichert werden
Keep the request: Meldung speichern
Summary: Zusammenfassung
'{{ area }}, reported by {{ name }}{% if urgent %} (urgent){% endif %}': '{{ area }}, gemeldet von {{ name }}{% if urgent %} (dringend){% endif %}'

# scheduled-report.yaml
Invoice report: Rechnungsbericht
'Files the number and the sum of all registered invoices, every weekday at 08:00.': Hält montags bis freitags um 8 Uhr Anzahl und Summe aller erfassten Rechnungen fest.
Read the register: Rechnungsbuch lesen
Was that all?: Waren das alle?
File the report: Bericht ablegen
'Invoices as of {{ day }}: {{ count }}, over {{ total | money }} in all': 'Rechnungen zum {{ day | date }}: {{ count }}, Gesamtbetrag {{ total | money }}'
Too many invoices: Zu viele Rechnungen
The register holds more than the 1,000 invoices that this report reads.: Das Rechnungsbuch enthält mehr als die 1.000 Rechnungen, die dieser Bericht liest.

# table-dunning.yaml
Dunning with tables: Mahnlauf mit Tabellen
Writes a reminder for each overdue item in a table, and a second one if it is not paid within 14 days.: Schreibt zu jedem überfälligen Posten einer Tabelle eine Mahnung, und eine zweite, wenn er nach 14 Tagen nicht bezahlt ist.
Find overdue items: Überfällige Posten suchen
'Overdue items: {{ overdue | size }}': 'Überfällige Posten: {{ overdue | size }}'
Dunning for one item: Mahnung zu einem Posten
Writes one reminder, and waits up to 14 days for the payment.: Schreibt eine Mahnung und wartet bis zu 14 Tage auf die Zahlung.
Row: Zeile
Write the reminder: Mahnung schreiben
'We have not yet received {{ amount | money }} for invoice {{ invoice }}. Please pay within 14 days.': 'Zur Rechnung {{ invoice }} haben wir {{ amount | money }} noch nicht erhalten. Bitte zahlen Sie innerhalb von 14 Tagen.'
'Remind {{ customer }} of {{ amount | money }}?': '{{ customer }} an {{ amount | money }} erinnern?'
Note the first level: Erste Mahnstufe vermerken
Note the payment: Zahlung vermerken
Look at the item again: Posten erneut ansehen
Write the second reminder: Zweite Mahnung schreiben
'Despite our reminder, {{ amount | money }} for invoice {{ invoice }} is still open. Please pay at once.': 'Trotz unserer Mahnung sind zur Rechnung {{ invoice }} noch {{ amount | money }} offen. Bitte zahlen Sie umgehend.'
'Remind {{ customer }} a second time?': '{{ customer }} ein zweites Mal mahnen?'
Note the second level: Zweite Mahnstufe vermerken
'{{ customer }} has paid {{ invoice }}': '{{ customer }} hat {{ invoice }} bezahlt'

# table-invoice-approval.yaml
Invoice approval with tables: Rechnungsfreigabe mit Tabellen
Books an invoice once its cost centre's approver has agreed, even if that is the submitter. Above 10,000 euros it takes two people.: Bucht eine Rechnung, sobald die Kostenstelle sie freigegeben hat, auch wenn das die einreichende Person ist. Über 10.000 Euro braucht es zwei Personen.
Find the approvers: Freigebende suchen
Are there enough approvers?: Gibt es genug Freigebende?
'Book {{ number }} from {{ supplier }} over {{ input.values.amount | money }}?': '{{ number }} von {{ supplier }} über {{ input.values.amount | money }} buchen?'
'{{ number }} {% if is_new %}is{% else %}was already{% endif %} booked, over {{ booked | money }}': '{{ number }} {% if is_new %}ist{% else %}war bereits{% endif %} gebucht, über {{ booked | money }}'
No approver: Freigebende Person fehlt
'The table cost-centres names no approver for {{ cost_centre }}.': 'In der Tabelle cost-centres fehlt für {{ cost_centre }} eine Person in der Spalte approver.'
No second approver: Zweite Person fehlt
'Above 10,000 euros, the table cost-centres has to name a second_approver for {{ cost_centre }}.': 'Über 10.000 Euro braucht die Tabelle cost-centres für {{ cost_centre }} eine Person in der Spalte second_approver.'

# table-onboarding.yaml
Onboarding with tables: Onboarding mit Tabellen
Asks the manager what a new colleague needs, orders it, and takes everything back if that cannot be finished.: Fragt die Führungskraft, was neue Mitarbeitende brauchen, bestellt es und nimmt alles zurück, wenn das nicht gelingt.
'A laptop for {{ name }}': 'Ein Laptop für {{ name }}'
Is the name new?: Ist der Name neu?
'All is ready for {{ name }} on {{ first_day | date }}.': 'Für {{ name }} ist zum {{ first_day | date }} alles bereit.'
'{{ name }} is already registered.': '{{ name }} ist bereits eingetragen.'

# ticket-routing.yaml
Ticket routing: Anfragen verteilen
Routes a colleague's request to the teams that can help.: Leitet eine Anfrage aus dem Haus an die Teams weiter, die helfen können.
'Request from {{ sender }}': 'Anfrage von {{ sender }}'
Requests for help at work. No advertising, no private matters.: Anfragen, in denen jemand um Hilfe bei der Arbeit bittet. Keine Werbung, nichts Privates.
Your email: Ihre E-Mail-Adresse
What do you need?: Was brauchen Sie?
Choose the teams: Teams wählen
Open one ticket for each concern of the request, then tell the sender which tickets were opened.: Eröffne für jedes Anliegen der Anfrage ein Ticket und teile dem Absender dann mit, welche Tickets eröffnet wurden.
IT ticket: IT-Ticket
For computers, software, accounts and the network.: Für Computer, Software, Konten und das Netzwerk.
low: niedrig
normal: normal
high: hoch
Note it in it-tickets: In it-tickets eintragen
IT: IT
HR ticket: Personal-Ticket
For pay, leave, contracts and certificates.: Für Gehalt, Urlaub, Verträge und Bescheinigungen.
Note it in hr-tickets: In hr-tickets eintragen
HR: Personal
Facilities ticket: Haustechnik-Ticket
For rooms, furniture, heating, keys and parking.: Für Räume, Möbel, Heizung, Schlüssel und Parkplätze.
Note it in facilities-tickets: In facilities-tickets eintragen
Facilities: Haustechnik
Sender: Absender
Problem: Problem
Urgency: Dringlichkeit
Matter: Anliegen
Room: Raum
