// The fields that say whether a site's pages are drawn in a browser.
import { findBrowser, RENDER_MODES, type Rendering, type RenderingEdit, withRendering } from '@webtable/crawler';
import { blaming, oneOf, optional, readParams } from '../shell/params.ts';
import { Field, type Typed } from './fields.tsx';

const FIELDS = {
  render: optional(oneOf('off', ...RENDER_MODES)),
  waitFor: (value = '') => value.trim(),
  screenshots: optional(oneOf('true', 'false')),
};

export const RENDERING_FIELDS = Object.keys(FIELDS);

/** Only what was sent, and an empty field turns its setting off. It is refused if it needs a browser and there is none. */
export function readRendering(sent: Typed, stored: Rendering = {}): RenderingEdit {
  const { render = 'off', waitFor, screenshots } = readParams(FIELDS, sent);
  const all = { render: render === 'off' ? null : render, waitFor, screenshots: screenshots === 'true' };
  const edit: RenderingEdit = Object.fromEntries(Object.entries(all).filter(([name]) => sent[name] !== undefined));
  blaming('waitFor', () => withRendering({}, { waitFor }));
  if (blaming('render', () => withRendering(stored, edit)).render && !stored.render) findBrowser();
  return edit;
}

export const typedRendering = ({ render, waitFor, screenshots }: Rendering): Typed => ({
  render: render ?? 'off',
  waitFor,
  screenshots: String(screenshots ?? false),
});

interface ChoiceProps {
  readonly name: string;
  readonly label: string;
  readonly hint: string;
  readonly options: Readonly<Record<string, string>>;
  readonly typed: Typed;
}

function Choice({ name, label, hint, options, typed }: ChoiceProps) {
  return (
    <label class="field">
      {label}
      <select name={name}>
        {Object.entries(options).map(([value, text]) => (
          <option value={value} selected={typed[name] === value}>
            {text}
          </option>
        ))}
      </select>
      <small>{hint}</small>
    </label>
  );
}

/** With `mayKeep`, each starts with a choice that leaves what is stored as it is. */
export function RenderingFields({ typed, mayKeep }: { typed: Typed; mayKeep?: boolean }) {
  const kept = (usual: string): Record<string, string> => (mayKeep ? { '': `${usual}, or as stored` } : {});
  return (
    <div class="fields">
      <Choice
        name="render"
        label="Draw in a browser"
        hint="For pages that scripts fill in. It needs Chromium or Chrome."
        options={{ ...kept('No page'), off: 'No page', needed: 'The pages that need it', all: 'Every page' }}
        typed={typed}
      />
      <Field
        name="waitFor"
        label="Wait for"
        typed={typed}
        placeholder="The page to settle"
        hint="A CSS selector for content that comes late."
      />
      <Choice
        name="screenshots"
        label="Screenshots"
        hint="Every page is drawn, to take its picture."
        options={{ ...kept('None'), false: 'None', true: 'Of each changed version' }}
        typed={typed}
      />
    </div>
  );
}
