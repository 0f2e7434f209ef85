import { useId, type ComponentProps, type ReactNode } from "react";

const SHORTEST_PASSWORD = 8;

interface Props extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  hint?: ReactNode;
  onChange: (value: string) => void;
}

type Preset = Omit<Props, "label"> & { label?: string };

export function Field({ label, hint, onChange, ...rest }: Props) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        className="input"
        aria-describedby={hint ? `${id}-hint` : undefined}
        onChange={({ target }) => onChange(target.value)}
        {...rest}
      />
      {hint && (
        <p id={`${id}-hint`} className="muted small">
          {hint}
        </p>
      )}
    </div>
  );
}

export function EmailField(props: Preset) {
  return <Field label="Email" type="email" autoComplete="username" required {...props} />;
}

export function PasswordField(props: Preset) {
  return (
    <Field label="Password" type="password" autoComplete="current-password" required {...props} />
  );
}

export function NewPasswordField(props: Preset) {
  return (
    <PasswordField
      label="New password"
      autoComplete="new-password"
      minLength={SHORTEST_PASSWORD}
      hint={`At least ${SHORTEST_PASSWORD} characters. Not a common password, only digits, or like your address.`}
      {...props}
    />
  );
}

interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  submits: { isPending: boolean; mutate: () => void };
}

/** A form that runs a mutation, one at a time. */
export function Form({ submits, ...rest }: FormProps) {
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        if (!submits.isPending) submits.mutate();
      }}
    />
  );
}
