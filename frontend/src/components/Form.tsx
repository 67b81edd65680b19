import { useId, type ComponentProps, type ReactNode } from "react";

import { problemOf } from "../hub/call";

interface TextFieldProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  onChange: (text: string) => void;
  hint?: ReactNode;
  /** What was thrown when the text was refused. It takes the hint's place. */
  error?: unknown;
  /** Buttons beside the box. */
  children?: ReactNode;
}

export function TextField({ label, onChange, hint, error, children, ...rest }: TextFieldProps): ReactNode {
  const id = useId();
  const problem = error ? problemOf(error) : undefined;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div className="cluster">
        <input
          id={id}
          className="input grow"
          autoComplete="off"
          autoCorrect="off"
          autoCapitalize="off"
          spellCheck={false}
          aria-invalid={problem !== undefined}
          aria-describedby={`${id}-note`}
          onChange={(event) => onChange(event.target.value)}
          {...rest}
        />
        {children}
      </div>
      <p id={`${id}-note`} className={problem ? "field-error" : "muted"} aria-live="polite">
        {problem ? `${problem.cause} ${problem.fix ?? ""}` : hint}
      </p>
    </div>
  );
}

interface SwitchProps {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Switch({ label, checked, onChange }: SwitchProps): ReactNode {
  return (
    <label className="switch">
      <input type="checkbox" role="switch" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}

export interface Choice {
  value: string;
  title: string;
  description: string;
}

interface ChoicesProps {
  label: string;
  choices: Choice[];
  value: string;
  onChange: (value: string) => void;
}

/** One of a few options, each with a sentence that says what it means. */
export function Choices({ label, choices, value, onChange }: ChoicesProps): ReactNode {
  const group = useId();
  return (
    <div className="choices" role="radiogroup" aria-label={label}>
      {choices.map((choice) => (
        <label key={choice.value} className="choice">
          <input type="radio" name={group} checked={choice.value === value} onChange={() => onChange(choice.value)} />
          <strong>{choice.title}</strong>
          <span className="muted">{choice.description}</span>
        </label>
      ))}
    </div>
  );
}

interface SelectProps {
  label: string;
  /** Each is a value and its words. */
  options: [string, string][];
  value: string;
  onChange: (value: string) => void;
}

/** A drop-down whose chosen words say what it is. The label is for screen readers. */
export function Select({ label, options, value, onChange }: SelectProps): ReactNode {
  return (
    <select className="input" aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      {options.map(([option, words]) => (
        <option key={option} value={option}>
          {words}
        </option>
      ))}
    </select>
  );
}
