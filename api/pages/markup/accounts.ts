import { limits } from '../../../schemas/limits.ts';

const field = (name: string, label: string, attributes: string, hint = '') =>
  `<div class="field"><label for="${name}">{{ '${label}' | t }}</label>${hint && `<p class="hint">${hint}</p>`}<input id="${name}" name="${name}" required ${attributes}></div>`;

const { min } = limits.passwordCharacters;
const email = field(
  'email',
  'Email',
  `type="email" autocomplete="username" value="{{ offer.email | default: form.email }}"{% if offer.email %} readonly{% endif %}`,
);
const currentPassword = (name: string, label: string) =>
  field(name, label, 'type="password" autocomplete="current-password"');
const newPassword = (name: string, label: string) =>
  field(
    name,
    label,
    `type="password" autocomplete="new-password" minlength="${min}"`,
    `{{ 'At least' | t }} ${min} {{ 'characters' | t }}.`,
  );

const provider = `{% if ways.provider %}<form method="post" action="/auth/provider">
{% if invitation %}<input type="hidden" name="invitation" value="{{ invitation }}">{% else %}<input type="hidden" name="next" value="{{ next }}">{% endif %}
<button{% if ways.password %} class="plain"{% endif %}>{{ 'Continue with' | t }} {{ ways.provider }}</button>
</form>{% endif %}`;

const signIn = `{% if ways.password %}<form method="post" action="/sign-in">
<input type="hidden" name="next" value="{{ next }}">
${email}${currentPassword('password', 'Password')}
<button>{{ 'Sign in' | t }}</button>
</form>{% endif %}
${provider}
{% if ways.password %}<p><a href="/reset">{{ 'Forgot your password?' | t }}</a>{% if ways.signUp %} · <a href="/sign-up">{{ 'Create an account' | t }}</a>{% endif %}</p>{% endif %}`;

const signUp = `{% if offer.email %}<p class="lead">{{ offer.email }} {% if offer.role == 'admin' %}{{ 'is invited as an admin' | t }}{% else %}{{ 'is invited as a user' | t }}{% endif %}.</p>
{% elsif offer %}<p class="lead">{{ 'This link makes you the first admin. It works once.' | t }}</p>{% endif %}
{% if person and offer %}
<p>{{ 'You are signed in as' | t }} {{ person.email }}.</p>
{% if offer.email == nil or offer.email == person.email %}<form method="post"><button>{{ 'Join' | t }}</button></form>
{% else %}<form method="post" action="/sign-out"><input type="hidden" name="next" value="{{ next }}"><button>{{ 'Sign out to accept it' | t }}</button></form>{% endif %}
{% else %}
{% if ways.password %}<form method="post">
${field('name', 'Your name', 'autocomplete="name" value="{{ form.name }}"')}${email}${newPassword('password', 'Password')}
<button>{{ 'Create account' | t }}</button>
</form>{% endif %}
${provider}
<p>{{ 'Have an account?' | t }} <a href="/sign-in?next={{ next | url_encode }}">{{ 'Sign in' | t }}</a></p>
{% endif %}`;

const resetRequest = `{% if ways.passwordReset %}<form method="post">${email}<button>{{ 'Send me a link' | t }}</button></form>
{% else %}<p>{{ 'This Stellwerk sends no mail. Ask whoever runs it for a link.' | t }}</p>{% endif %}`;

const reset = `<form method="post">{% if isTakeover %}<div class="field"><label for="madeBy">{{ 'Who made this account?' | t }}</label>
<p class="hint">{{ 'The email of this account is not verified, so someone else may have made it. If so, its API keys, connections and installations end with the new password.' | t }}</p>
<select id="madeBy" name="madeBy" required><option></option><option value="me">{{ 'I did: keep everything' | t }}</option><option value="other">{{ 'Someone else: end their access' | t }}</option></select></div>
{% endif %}${newPassword('newPassword', 'New password')}<button>{{ 'Set password' | t }}</button></form>
{% if problems %}<p><a href="/reset">{{ 'Ask for a new link' | t }}</a></p>{% endif %}`;

const verify = `<p>{{ 'You are signed in as' | t }} {{ person.email }}.</p>
<form method="post"><button>{{ 'This email is mine' | t }}</button></form>`;

const inWorkspace = `<input type="hidden" name="workspace" value="{{ each.member.workspace }}">`;

/** What the app lacks, and for someone without a workspace, whom the app does not admit, the password. */
const account = `<p class="lead">{{ person.name }} · {{ person.email }}</p>
{% if workspaces.size > 0 %}<p>The app has your <a href="/app/account">password</a> and your <a href="/app/workspace/keys">API keys</a>.</p>{% endif %}
{% if newKey %}<section class="notice good" role="status"><h2>Your new key</h2><p>Copy it now. It is not shown again.</p><p class="code">{{ newKey.key }}</p></section>{% endif %}
{% for each in workspaces %}<section>
<h2>{{ each.name }}</h2>
<p class="hint">{% if each.isPersonal %}Your personal workspace{% else %}Workspace{% endif %} · Your role: {{ each.member.role }}</p>
{% if each.notifications.canMail %}<form method="post" action="/account/mail">${inWorkspace}
<h3>Mails</h3>
<p>{% if each.notifications.mail %}You get a mail when a run waits for you or fails. <button class="link" name="mail" value="off">Switch off</button>
{%- else %}You get no mails. <button class="link" name="mail" value="on">Switch on</button>{% endif %}</p>
{% if each.notifications.failures.mail %}<p class="problem">{{ each.notifications.failures.mail.message }}</p>{% endif %}
</form>{% endif %}
{% if each.msTeamsLinks.size > 0 %}<h3>Microsoft Teams</h3>
<ul class="list">{% for link in each.msTeamsLinks %}
<li><span>{{ link.name }} <span class="hint">· at the bot {{ link.bot }}</span></span>
<form method="post" action="/account/msteams">${inWorkspace}<button class="link" name="link" value="{{ link.id }}" aria-label="Unlink {{ link.name }}">Unlink</button></form></li>
{% endfor %}</ul>{% endif %}
</section>{% else %}<p>You are a member of no workspace. Ask an admin for an invitation.</p>{% endfor %}
<section>
<h2>Signing in</h2>
{% if identities.provider %}<p>{{ ways.provider }} is connected.</p>
{% elsif ways.provider %}<form method="post" action="/auth/provider"><input type="hidden" name="next" value="/account"><button class="plain">Connect {{ ways.provider }}</button></form>{% endif %}
{% if workspaces.size == 0 and identities.password and ways.password %}<form method="post" action="/account/password">
<input hidden autocomplete="username" value="{{ person.email }}">
${currentPassword('currentPassword', 'Current password')}${newPassword('newPassword', 'New password')}
<button class="plain">Change password</button>
</form>{% endif %}
<form method="post" action="/sign-out"><button class="plain" name="everywhere" value="yes">Sign out everywhere</button></form>
</section>`;

const msTeamsLink = `{% if code %}<p class="lead">Send this code to the bot, in your own chat with it:</p>
<section class="notice good" role="status"><h2 id="code">{{ code }}</h2></section>
<p>Give it to nobody. If someone sent you the link that led here, close this page: with the code, they could act as you.</p>
{% else %}<p class="lead">The account “{{ offer.name }}” in Teams will chat and approve as {{ person.email }}, at the bot {{ offer.bot }} of {{ offer.workspace }}.</p>
<p>Go on only if the bot has just given you this link itself. Whoever runs the bot at Microsoft could then chat and approve as you, too.</p>
<form method="post"><button>Show the code</button></form>{% endif %}`;

export const accountMarkup = { signIn, signUp, resetRequest, reset, verify, account, msTeamsLink };
