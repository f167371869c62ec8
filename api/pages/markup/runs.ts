import { germanNeededResult, germanUnknownOutcome } from '../../../schemas/german.ts';

const rows = (list: string) => `<dl>{% for row in ${list} %}
<dt>{{ row.label }}{% if row.origins.size > 0 %} <mark>{{ 'from outside' | t }}: {{ row.origins | join: ', ' }}</mark>{% endif %}</dt>
<dd{% if row.isText %} class="text"{% endif %}>{% if row.file %}<a href="/downloads/{{ workspace }}/{{ row.file | url_encode }}">{{ row.text }}</a>{% elsif row.isNumber and language == 'de' %}{{ row.text | replace: '.', ',' }}{% else %}{{ row.text }}{% endif %}</dd>
{% else %}<dd>{{ 'No values' | t }}</dd>{% endfor %}</dl>`;

const inbox = `{% for workspace in workspaces %}<h3>{{ workspace.name }}</h3>
<ul class="list">{% for item in workspace.items %}
<li><span><a href="/inbox/{{ item.id }}">{{ item.workflow }} #{{ item.number }}</a><br>
{%- if item.type == 'approval' %}{{ 'Approve' | t }} {{ item.tool }}{% elsif item.type == 'question' %}{{ 'Answer a question' | t }}{% else %}{{ 'Interrupted' | t }}{% endif %}</span>
<span class="hint">{{ item.since | date }}</span></li>
{% endfor %}</ul>
{% if workspace.next %}<p>{{ 'More is waiting behind these.' | t }}</p>{% endif %}
{% else %}<p>{{ 'Nothing waits for you.' | t }}</p>{% endfor %}`;

const since = `<p class="lead">{{ 'Waits for you since' | t }} {{ item.since | date }}{% if item.expiresAt %}, {{ 'and expires at' | t }} {{ item.expiresAt | date }}{% endif %}.</p>`;

const approval = `${since}
{% if caution %}<section class="notice"><h2>{{ caution.label | t }}</h2><p>{{ caution.text | t }}</p></section>{% endif %}
<section><h2>{{ item.tool }} {{ 'will get these values' | t }}</h2>${rows('values')}</section>
{% if context.size > 0 %}<section><h2>{{ 'For your information' | t }}</h2>${rows('context')}</section>{% endif %}
<form method="post">
<div class="field"><label for="comment">{{ 'Comment' | t }} <span>(optional)</span></label><textarea id="comment" name="comment" rows="2">{{ form.comment }}</textarea></div>
<div class="buttons"><button name="decision" value="approve">{{ 'Approve' | t }}</button><button class="plain" name="decision" value="reject">{{ 'Reject' | t }}</button></div>
</form>`;

const question = `${since}
<section><h2>{{ "The workflow's model asks" | t }}</h2><dl><dd class="text">{{ text }}</dd></dl></section>
<form method="post">
<div class="field"><label for="answer">{{ 'Your answer' | t }}</label><textarea id="answer" name="answer" rows="4" required>{{ form.answer }}</textarea></div>
<button>{{ 'Send answer' | t }}</button>
</form>`;

const button = (action: string, label: string, look = '') =>
  `<button${look && ` class="${look}"`} name="action" value="${action}">{{ '${label}' | t }}</button>`;

/** Leads to the app's dialog, which warns before anything is sent again, and asks for the values that are needed. */
const dialog = (verdict: string, label: string) =>
  `<a class="button plain" href="/app/inbox/{{ wait }}?workspace={{ workspace | url_encode }}&amp;verdict=${verdict}&amp;for={{ wait }}">{{ '${label}' | t }}</a>`;

const run = `<p class="lead">Status: {{ run.status | t }}{% if run.parent %} · {{ 'called by' | t }} <a href="/runs/{{ run.parent }}">{{ 'another run' | t }}</a>{% endif %}</p>
{% if run.error %}<section class="notice bad"><h2>{{ 'Failed' | t }}{% if run.error.step %} {{ 'at' | t }} {{ run.error.step }}{% endif %}</h2><p>{{ run.error.message }}</p></section>{% endif %}
{% if run.interruption %}<section class="notice bad"><h2>{{ 'Interrupted' | t }}</h2>{% if run.interruption.write and language == 'de' %}<p>${germanUnknownOutcome}</p>{% elsif write and language == 'de' %}<p>${germanNeededResult}</p>{% else %}<p>{{ run.interruption.message }}</p>{% endif %}</section>{% endif %}
{% if write %}<h3>{{ write.tool }}, {{ write.sentAt | date }}</h3>${rows('values')}{% endif %}
{% if run.interruption.run %}<p><a href="/runs/{{ run.interruption.run }}">{{ 'Open the interrupted run below this one' | t }}</a></p>
{% elsif isOwner %}<form method="post"><input type="hidden" name="wait" value="{{ wait }}"><div class="buttons">
{%- if run.interruption.write %}{% if run.interruption.needs %}${dialog('done', 'Done: it arrived')}{% else %}${button('done', 'Done: it arrived', 'plain')}{% endif %}${dialog('not_done', 'Not done: send it')}
{%- elsif write %}${dialog('result', 'Enter the values')}
{%- elsif run.interruption %}${button('resume', 'Resume')}{% endif %}
{%- if run.interruption %}${button('discard', 'Discard the run', 'plain')}{% endif %}
{%- if run.status == 'failed' and run.parent == nil %}${button('retry', 'Retry from that step')}{% endif -%}
</div></form>
{% elsif run.error or run.interruption %}<p>{{ "Only the run's owner can make it go on." | t }}</p>{% endif %}
{% for item in run.pending %}<p><a href="/inbox/{{ item.id }}">{{ 'Open the ' | append: item.type | t }} {{ 'at' | t }} {{ item.step }}</a></p>{% endfor %}
{% if run.steps.size > 0 %}<section><h2>{{ 'Steps' | t }}</h2>
<ul class="list">{% for step in run.steps %}<li><span>{{ step.name }}</span><span class="hint">{{ step.status | t }}</span></li>{% endfor %}</ul>
</section>{% endif %}`;

export const runMarkup = { inbox, approval, question, run };
