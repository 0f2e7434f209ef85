import { useId, type ComponentProps } from "react";

interface Props extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  help?: string;
  onChange: (text: string) => void;
}

export function Field({ label, help, onChange, className = "", ...rest }: Props) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        className={`input ${className}`}
        autoComplete="off"
        aria-describedby={help && `${id}-help`}
        onChange={({ target }) => onChange(target.value)}
        {...rest}
      />
      {help && (
        <p id={`${id}-help`} className="muted small">
          {help}
        </p>
      )}
    </div>
  );
}
