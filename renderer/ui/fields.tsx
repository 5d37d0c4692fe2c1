import { Search } from 'lucide-react';
import { type ReactNode, useId } from 'react';

interface Labelled<Value> {
  label: string;
  hint?: ReactNode;
  value: Value;
  onChange: (value: Value) => void;
}

interface ControlIds {
  id: string;
  'aria-describedby': string | undefined;
}

/** `inline` puts a small control beside its label; any other goes below it. */
function Field(props: {
  label: string;
  hint?: ReactNode;
  inline?: boolean;
  children: (ids: ControlIds) => ReactNode;
}) {
  const id = useId();
  const hintId = props.hint ? `${id}-hint` : undefined;
  return (
    <div className={props.inline ? 'field inline' : 'field'}>
      <div className="grow">
        <label htmlFor={id}>{props.label}</label>
        {props.hint && <p id={hintId}>{props.hint}</p>}
      </div>
      <div className="row">{props.children({ id, 'aria-describedby': hintId })}</div>
    </div>
  );
}

export interface TextOptions {
  placeholder?: string;
  /** Makes it a box of this many lines. */
  lines?: number;
  /** Makes it a short field for a number. */
  unit?: string;
  code?: boolean;
  type?: 'password' | 'email';
  required?: boolean;
  /** A button that belongs to the field. */
  after?: ReactNode;
}

export function TextField(props: Labelled<string> & TextOptions) {
  const { label, hint, value, onChange, lines, unit, code, type, after, ...rest } = props;
  const shared = {
    ...rest,
    value,
    className: code ? 'input code' : 'input',
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  return (
    <Field label={label} hint={hint} inline={unit !== undefined}>
      {(ids) => (
        <>
          {lines ? (
            <textarea {...ids} {...shared} rows={lines} />
          ) : (
            <input {...ids} {...shared} type={type} />
          )}
          {unit !== undefined && <span className="unit">{unit}</span>}
          {after}
        </>
      )}
    </Field>
  );
}

export function SwitchField({ label, hint, value, onChange }: Labelled<boolean>) {
  return (
    <Field label={label} hint={hint} inline>
      {(ids) => (
        <input
          {...ids}
          type="checkbox"
          role="switch"
          className="switch"
          checked={value}
          aria-checked={value}
          onChange={({ target }) => onChange(target.checked)}
        />
      )}
    </Field>
  );
}

/** `options` gives the words for each value. */
type Choice<Value extends string> = Labelled<Value> & { options: Record<Value, string> };

export function SelectField<Value extends string>(props: Choice<Value>) {
  const { label, hint, value, onChange, options } = props;
  return (
    <Field label={label} hint={hint} inline>
      {(ids) => (
        <select
          {...ids}
          className="input"
          value={value}
          onChange={({ target }) => onChange(target.value as Value)}
        >
          {!Object.hasOwn(options, value) && <option>{value}</option>}
          {Object.entries<string>(options).map(([option, words]) => (
            <option key={option} value={option}>
              {words}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Segmented<Value extends string>({
  label,
  value,
  onChange,
  options,
}: Choice<Value>) {
  const name = useId();
  return (
    <fieldset className="segmented" aria-label={label}>
      {Object.entries<string>(options).map(([option, words]) => (
        <label key={option}>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option as Value)}
          />
          {words}
        </label>
      ))}
    </fieldset>
  );
}

export function SearchBox({ label, value, onChange }: Labelled<string>) {
  return (
    <div className="search">
      <Search />
      <input
        type="search"
        className="input"
        aria-label={label}
        placeholder={label}
        maxLength={500}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </div>
  );
}
