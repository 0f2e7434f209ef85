import { Field, type FieldProps } from "../ui/Form";

const SHORTEST_PASSWORD = 8;

type Preset = Omit<FieldProps, "label"> & { label?: string };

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
      help={`At least ${SHORTEST_PASSWORD} characters. Not a common password, only digits, or like your address.`}
      {...props}
    />
  );
}
