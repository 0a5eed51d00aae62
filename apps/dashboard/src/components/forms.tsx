import type { Child } from 'hono/jsx';
import { Notice } from './panels.tsx';
import { useView } from './view.ts';

const noticeId = (name: string): string => `refused-${name}`;

/** The field of one of the screen's parameters. It keeps what was typed, and is marked if that was refused. */
export function Input({ name, ...rest }: { name: string; [attribute: string]: unknown }) {
  const { query, refused } = useView();
  const refusal = refused.find((each) => each.name === name);
  const mark = refusal && { 'aria-invalid': 'true', 'aria-describedby': noticeId(name), autofocus: true };
  return <input name={name} value={refusal?.typed ?? query[name]} {...mark} {...rest} />;
}

/** Says which fields could not be read, and what the screen shows instead. */
export function Refusals() {
  return (
    <>
      {useView().refused.map(({ name, label, reason, isNeeded }) => (
        <div class="refusal" id={noticeId(name)} role="alert">
          <Notice tone="bad">
            <b>{label}:</b> {reason}{' '}
            {!isNeeded && (name === 'at' ? 'This screen is as of now.' : 'This screen is shown without it.')}
          </Notice>
        </div>
      ))}
    </>
  );
}

/** Holds a control that changes something, or a link to one. Those who came with the read token are not offered it. */
export function UnlessReadOnly({ children }: { children: Child }) {
  return <>{!useView().readOnly && children}</>;
}
