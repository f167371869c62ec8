import { limits } from '../../../schemas/limits.ts';
import type { Translate } from '../../../schemas/waits/reader.ts';

const field = (name: string, label: string, attributes: string, hint = '') =>
  `<div class="field"><label for="${name}">${label}</label>${hint && `<p class="hint">${hint}</p>`}<input id="${name}" name="${name}" required ${attributes}></div>`;

const { min } = limits.passwordCharacters;
const email = (t: Translate) =>
  field(
    'email',
    t('Email', 'E-Mail'),
    `type="email" autocomplete="username" value="{{ offer.email | default: form.email }}"{% if offer.email %} readonly{% endif %}`,
  );
const currentPassword = (name: string, label: string) =>
  field(name, label, 'type="password" autocomplete="current-password"');
const newPassword = (t: Translate, name: string, label: string) =>
  field(
    name,
    label,
    `type="password" autocomplete="new-password" minlength="${min}"`,
    t(`At least ${min} characters.`, `Mindestens ${min} Zeichen.`),
  );

const provider = (t: Translate) => `{% if ways.provider %}<form method="post" action="/auth/provider">
{% if invitation %}<input type="hidden" name="invitation" value="{{ invitation }}">{% else %}<input type="hidden" name="next" value="{{ next }}">{% endif %}
<button{% if ways.password %} class="plain"{% endif %}>${t('Continue with', 'Weiter mit')} {{ ways.provider }}</button>
</form>{% endif %}`;

const signIn = (t: Translate) => `{% if ways.password %}<form method="post" action="/sign-in">
<input type="hidden" name="next" value="{{ next }}">
${email(t)}${currentPassword('password', t('Password', 'Passwort'))}
<button>${t('Sign in', 'Anmelden')}</button>
</form>{% endif %}
${provider(t)}
{% if ways.password %}<p><a href="/reset">${t('Forgot your password?', 'Passwort vergessen?')}</a>{% if ways.signUp %} · <a href="/sign-up">${t('Create an account', 'Konto anlegen')}</a>{% endif %}</p>{% endif %}`;

const signUp = (
  t: Translate,
) => `{% if offer.email %}<p class="lead">{{ offer.email }} {% if offer.role == 'admin' %}${t('is invited as an admin', 'ist als Admin eingeladen')}{% else %}${t('is invited as a user', 'ist als Nutzer eingeladen')}{% endif %}.</p>
{% elsif offer %}<p class="lead">${t('This link makes you the first admin. It works once.', 'Mit diesem Link werden Sie der erste Admin. Er gilt nur einmal.')}</p>{% endif %}
{% if person and offer %}
<p>${t('You are signed in as', 'Sie sind angemeldet als')} {{ person.email }}.</p>
{% if offer.email == nil or offer.email == person.email %}<form method="post"><button>${t('Join', 'Beitreten')}</button></form>
{% else %}<form method="post" action="/sign-out"><input type="hidden" name="next" value="{{ next }}"><button>${t('Sign out to accept it', 'Abmelden, um sie anzunehmen')}</button></form>{% endif %}
{% else %}
{% if ways.password %}<form method="post">
${field('name', t('Your name', 'Ihr Name'), 'autocomplete="name" value="{{ form.name }}"')}${email(t)}${newPassword(t, 'password', t('Password', 'Passwort'))}
<button>${t('Create account', 'Konto anlegen')}</button>
</form>{% endif %}
${provider(t)}
<p>${t('Have an account?', 'Sie haben ein Konto?')} <a href="/sign-in?next={{ next | url_encode }}">${t('Sign in', 'Anmelden')}</a></p>
{% endif %}`;

const resetRequest = (
  t: Translate,
) => `{% if ways.passwordReset %}<form method="post">${email(t)}<button>${t('Send me a link', 'Link senden')}</button></form>
{% else %}<p>${t('This Stellwerk sends no mail. Ask whoever runs it for a link.', 'Dieses Stellwerk verschickt keine E-Mails. Bitten Sie den Betreiber um einen Link.')}</p>{% endif %}
<p><a href="/sign-in">${t('Back to signing in', 'Zurück zur Anmeldung')}</a></p>`;

const reset = (
  t: Translate,
) => `<form method="post">{% if isTakeover %}<div class="field"><label for="madeBy">${t('Who made this account?', 'Wer hat dieses Konto angelegt?')}</label>
<p class="hint">${t('The email of this account is not verified, so someone else may have made it. If so, its API keys, connections and installations end with the new password.', 'Die Adresse dieses Kontos ist nicht bestätigt, also kann es jemand anderes angelegt haben. In dem Fall enden mit dem neuen Passwort seine API-Schlüssel, Verbindungen und Installationen.')}</p>
<select id="madeBy" name="madeBy" required><option></option><option value="me">${t('I did: keep everything', 'Ich selbst: alles behalten')}</option><option value="other">${t('Someone else: end their access', 'Jemand anderes: Zugriff beenden')}</option></select></div>
{% endif %}${newPassword(t, 'newPassword', t('New password', 'Neues Passwort'))}<button>${t('Set password', 'Passwort festlegen')}</button></form>
{% if problems %}<p><a href="/reset">${t('Ask for a new link', 'Neuen Link anfordern')}</a></p>{% endif %}`;

const verify = (
  t: Translate,
) => `<p>${t('You are signed in as', 'Sie sind angemeldet als')} {{ person.email }}.</p>
<form method="post"><button>${t('This email is mine', 'Das ist meine Adresse')}</button></form>`;

const inWorkspace = `<input type="hidden" name="workspace" value="{{ each.member.workspace }}">`;

/** What the app lacks, and for someone without a workspace, whom the app does not admit, the password. */
const account = (t: Translate) => `<p class="lead">{{ person.name }} · {{ person.email }}</p>
{% if workspaces.size > 0 %}<p>${t('The app has your <a href="/app/account">password</a> and your <a href="/app/workspace/keys">API keys</a>.', 'Ihr <a href="/app/account">Passwort</a> und Ihre <a href="/app/workspace/keys">API-Schlüssel</a> finden Sie in der App.')}</p>{% endif %}
{% if newKey %}<section class="notice good" role="status"><h2>${t('Your new key', 'Ihr neuer Schlüssel')}</h2><p>${t('Copy it now. It is not shown again.', 'Kopieren Sie ihn jetzt. Er wird nicht noch einmal angezeigt.')}</p><p class="code">{{ newKey.key }}</p></section>{% endif %}
{% for each in workspaces %}<section>
<h2>{{ each.name }}</h2>
<p class="hint">{% if each.isPersonal %}${t('Your personal workspace', 'Ihr persönlicher Arbeitsbereich')}{% else %}${t('Workspace', 'Arbeitsbereich')}{% endif %} · ${t('Your role', 'Ihre Rolle')}: {% case each.member.role %}{% when 'admin' %}${t('admin', 'Admin')}{% when 'user' %}${t('user', 'Nutzer')}{% else %}${t('developer', 'Entwickler')}{% endcase %}</p>
{% if each.notifications.canMail %}<form method="post" action="/account/mail">${inWorkspace}
<h3>${t('Mails', 'E-Mails')}</h3>
<p>{% if each.notifications.mail %}${t('You get a mail when a run waits for you or fails.', 'Sie erhalten eine E-Mail, wenn ein Lauf auf Sie wartet oder fehlschlägt.')} <button class="link" name="mail" value="off">${t('Switch off', 'Abschalten')}</button>
{%- else %}${t('You get no mails.', 'Sie erhalten keine E-Mails.')} <button class="link" name="mail" value="on">${t('Switch on', 'Einschalten')}</button>{% endif %}</p>
{% if each.notifications.failures.mail %}<p class="problem">{{ each.notifications.failures.mail.message }}</p>{% endif %}
</form>{% endif %}
{% if each.msTeamsLinks.size > 0 %}<h3>Microsoft Teams</h3>
<ul class="list">{% for link in each.msTeamsLinks %}
<li><span>{{ link.name }} <span class="hint">· ${t('at the bot {{ link.bot }}', 'beim Bot {{ link.bot }}')}</span></span>
<form method="post" action="/account/msteams">${inWorkspace}<button class="link" name="link" value="{{ link.id }}" aria-label="${t('Unlink {{ link.name }}', '{{ link.name }} trennen')}">${t('Unlink', 'Trennen')}</button></form></li>
{% endfor %}</ul>{% endif %}
</section>{% else %}<p>${t('You are a member of no workspace. Ask an admin for an invitation.', 'Sie sind in keinem Arbeitsbereich Mitglied. Bitten Sie einen Admin um eine Einladung.')}</p>{% endfor %}
<section>
<h2>${t('Signing in', 'Anmeldung')}</h2>
{% if identities.provider %}<p>${t('{{ ways.provider }} is connected.', '{{ ways.provider }} ist verknüpft.')}</p>
{% elsif ways.provider %}<form method="post" action="/auth/provider"><input type="hidden" name="next" value="/account"><button class="plain">${t('Connect {{ ways.provider }}', '{{ ways.provider }} verknüpfen')}</button></form>{% endif %}
{% if workspaces.size == 0 and identities.password and ways.password %}<form method="post" action="/account/password">
<input hidden autocomplete="username" value="{{ person.email }}">
${currentPassword('currentPassword', t('Current password', 'Aktuelles Passwort'))}${newPassword(t, 'newPassword', t('New password', 'Neues Passwort'))}
<button class="plain">${t('Change password', 'Passwort ändern')}</button>
</form>{% endif %}
<form method="post" action="/sign-out"><button class="plain" name="everywhere" value="yes">${t('Sign out everywhere', 'Überall abmelden')}</button></form>
</section>`;

const msTeamsLink = (
  t: Translate,
) => `{% if code %}<p class="lead">${t('Send this code to the bot, in your own chat with it:', 'Senden Sie diesen Code an den Bot, in Ihrem persönlichen Chat mit ihm:')}</p>
<section class="notice good" role="status"><h2 id="code">{{ code }}</h2></section>
<p>${t('Give it to nobody. If someone sent you the link that led here, close this page: with the code, they could act as you.', 'Geben Sie ihn nicht weiter. Hat Ihnen jemand den Link hierher geschickt, schließen Sie diese Seite: Mit dem Code könnte diese Person in Ihrem Namen handeln.')}</p>
{% else %}<p class="lead">${t('The account “{{ offer.name }}” in Teams will chat and approve as {{ person.email }}, at the bot {{ offer.bot }} of {{ offer.workspace }}.', 'Das Teams-Konto „{{ offer.name }}“ kann dann als {{ person.email }} chatten und freigeben, und zwar beim Bot {{ offer.bot }} von {{ offer.workspace }}.')}</p>
<p>${t('Go on only if the bot has just given you this link itself. Whoever runs the bot at Microsoft could then chat and approve as you, too.', 'Fahren Sie nur fort, wenn der Bot selbst Ihnen diesen Link gerade gegeben hat. Auch wer den Bot bei Microsoft betreibt, könnte dann in Ihrem Namen chatten und freigeben.')}</p>
<form method="post"><button>${t('Show the code', 'Code anzeigen')}</button></form>{% endif %}`;

export const accountMarkup = { signIn, signUp, resetRequest, reset, verify, account, msTeamsLink };
